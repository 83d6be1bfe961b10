import {explain, ForklineError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import {addressOn, qualify, splitMachine} from '../../model/address.js';
import type {Output} from '../../operations.js';
import type {ProjectApi} from '../../screen/project/api.js';
import {askQuestion, openMenu} from '../../screen/state/dialogs.js';
import type {Intent, IntentNamed, WorktreeIntent} from '../../screen/state/intent.js';
import {type MenuItem, type StatePatch, say} from '../../screen/state/state.js';
import type {ShownPlan} from '../landing/merge.js';
import {
	describeConflict,
	describeLanding,
	describePlan,
	findSessionToTell,
	listSome,
	writeConflictMessage,
} from '../landing/text.js';
import {describeIgnored} from './text.js';

type LandIntent = IntentNamed<'land-worktree'>;
type Plan = ShownPlan;

const keyStep = (operation: string, onScreen = '%') => step(operation, {}, {onScreen});

async function readPlan(api: ProjectApi, worktree: string, keep: boolean): Promise<Plan> {
	const outcome = await api.call('worktree land', {worktree, keep});
	if ('plan' in outcome) return outcome.plan;
	throw new Error('a worktree was landed with no yes');
}

/** A worktree that may not be removed may still be landed and kept. `whyKept` is then the refusal of its removal. */
async function findPlan(api: ProjectApi, path: string): Promise<{plan: Plan; whyKept?: string}> {
	try {
		return {plan: await readPlan(api, path, false)};
	} catch (error) {
		const {code, message} = explain(error);
		if (code !== 'has-work' && code !== 'has-draft') throw error;
		return {plan: await readPlan(api, path, true), whyKept: message};
	}
}

function askToTell(plan: Plan, {path}: LandIntent): StatePatch {
	const session = findSessionToTell(plan);
	if (!session) {
		const cause = `${describeConflict(plan)}, so nothing was changed: ${plan.conflicts.join(', ')}`;
		const next =
			plan.sessions.length > 0
				? hint`merge ${plan.base} into it and resolve that, then ${keyStep('worktree land', 'press %')} again`
				: hint`to have its session resolve that, ${keyStep('resume', 'press %')} to resume it, then ${keyStep('worktree land')} again`;
		throw new ForklineError('conflict', cause, next);
	}
	const text = writeConflictMessage(plan);
	const {address} = addressOn(splitMachine(path).machine);
	return askQuestion({
		title: describeConflict(plan),
		lines: ['Nothing was changed.', ...listSome(plan.conflicts, 8), '', `Tell ${address(session.name)}?`, text],
		yes: 'Send this message',
		intent: {type: 'send', to: [{id: address(session.id), name: address(session.name)}], text},
	});
}

function askToLand(plan: Plan, intent: LandIntent, whyKept: string | undefined): StatePatch {
	const offer = (key: string, label: string, squash: boolean, keep: boolean): MenuItem => ({
		key,
		label,
		patch: {...say(`Landing ${plan.branch}…`), intent: {...intent, choice: {stamp: plan.stamp, squash, keep}}},
	});
	const keep = whyKept !== undefined;
	const items = [
		offer('y', 'Merge', false, keep),
		offer('s', 'Squash into one commit', true, keep),
		...(keep ? [] : [offer('m', 'Merge, and keep the worktree and its session', false, true)]),
		{key: 'n', label: 'No', patch: {}},
	];
	const {address} = addressOn(splitMachine(intent.path).machine);
	const named = {
		...plan,
		sessions: plan.sessions.map(session => ({...session, name: address(session.name)})),
		baseSessions: plan.baseSessions.map(name => address(name)),
	};
	const lines = [...(whyKept ? [`${whyKept}.`] : []), ...describePlan(named, {keep, most: 4, isBrief: true})];
	return openMenu(`Land ${plan.branch}?`, lines, items, items.length - 1);
}

/** What a hook has printed is too long for a notice. */
function showGitFailure(error: unknown): StatePatch {
	const {code, message, hint: next} = explain(error);
	if (code !== 'land-failed' && code !== 'conflict') throw error;
	const dialog = openMenu('The landing failed', [...message.split('\n'), '', next], [{label: 'Close', patch: {}}]);
	return {...dialog, notice: undefined};
}

function showLanding(outcome: Output<'worktree land'>, intent: LandIntent): StatePatch {
	if ('plan' in outcome) return {...askToTell(outcome.plan, intent), notice: undefined};
	const text = describeLanding(outcome.landing);
	if (!outcome.landing.keptBecause) return say(text);
	return {
		notice: {text, hint: hint`see to that, then ${keyStep('worktree remove', 'press %')} to remove it`, failed: true},
	};
}

async function land(api: ProjectApi, intent: LandIntent): Promise<StatePatch> {
	const {path, choice} = intent;
	if (choice) {
		const landing = api.call('worktree land', {...choice, worktree: path, agreed: choice.stamp});
		return landing.then(outcome => showLanding(outcome, intent), showGitFailure);
	}
	const {plan, whyKept} = await findPlan(api, path);
	const question = plan.conflicts.length > 0 ? askToTell(plan, intent) : askToLand(plan, intent, whyKept);
	return {...question, notice: undefined};
}

const types = ['remove-worktree', 'land-worktree'];

export const isWorktreeIntent = (intent: Intent): intent is WorktreeIntent => types.includes(intent.type);

async function remove(api: ProjectApi, intent: IntentNamed<'remove-worktree'>): Promise<StatePatch> {
	const {worktree, ignored} = await api.call('worktree remove', {worktree: intent.path, agreed: intent.agreed});
	const path = qualify(splitMachine(intent.path).machine, worktree.path);
	if (!intent.agreed) {
		const lines = [path, ...describeIgnored(ignored, true), 'All else is committed and merged. Its branch stays.'];
		return askQuestion({title: 'Remove this worktree?', lines, yes: 'Remove it', intent: {...intent, agreed: ignored}});
	}
	return say(`Removed ${path}`);
}

export const performOnWorktree = (api: ProjectApi, intent: WorktreeIntent) =>
	intent.type === 'land-worktree' ? land(api, intent) : remove(api, intent);
