import {explain, ForklineError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import {addressOn, qualify, splitMachine} from '../../model/address.js';
import type {Output} from '../../operations.js';
import type {ProjectApi} from '../../screen/project/api.js';
import {menuItem, openMenu} from '../../screen/state/dialogs.js';
import {multiLineField} from '../../screen/state/field.js';
import {openForm} from '../../screen/state/form.js';
import type {Intent, IntentNamed, WorktreeIntent} from '../../screen/state/intent.js';
import {type MenuItem, type StatePatch, say} from '../../screen/state/state.js';
import {count} from '../../text/template.js';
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

function askToTell(plan: Plan, {path}: LandIntent, others: MenuItem[] = []): StatePatch {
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
	const to = [{id: address(session.id), name: address(session.name), takesLines: session.takesLines}];
	const items = [{key: 'y', ...menuItem('Send this message', {type: 'send', to, text})}, ...others, no];
	const lines = ['Nothing was changed.', ...listSome(plan.conflicts, 8), '', `Tell ${address(session.name)}?`, text];
	return openMenu(describeConflict(plan), lines, items, items.length - 1);
}

const no: MenuItem = {key: 'n', label: 'No', patch: {}};

function askToLand(plan: Plan, intent: LandIntent, whyKept: string | undefined, others: MenuItem[]): StatePatch {
	const offer = (key: string, label: string, squash: boolean, keep: boolean, deletesBranch?: boolean): MenuItem => ({
		key,
		label,
		patch: {
			...say(`Landing ${plan.branch}…`),
			intent: {...intent, choice: {stamp: plan.stamp, squash, keep, deletesBranch}},
		},
	});
	const keep = whyKept !== undefined;
	const items = [
		offer('y', 'Merge', false, keep),
		offer('s', 'Squash into one commit', true, keep),
		...(keep
			? []
			: [
					offer('m', 'Merge, and keep the worktree and its session', false, true),
					offer('d', 'Merge, and delete the branch too', false, false, true),
				]),
		...others,
		no,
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
	const isDeleted = intent.choice?.deletesBranch && outcome.landing.removed;
	const text = `${describeLanding(outcome.landing)}${isDeleted ? ' and branch' : ''}`;
	if (!outcome.landing.keptBecause) return say(text);
	return {
		notice: {text, hint: hint`see to that, then ${keyStep('worktree remove', 'press %')} to remove it`, failed: true},
	};
}

function askToCommit(intent: LandIntent, files: string[]): StatePatch {
	const form = openForm({
		title: `Commit ${count(files.length, 'file')}`,
		fields: [multiLineField('message', 'Message')],
		submit: value => ({...intent, commit: {message: value('message'), files}}),
	});
	const {owner} = intent;
	const text = 'Commit your uncommitted work. Do not push.';
	const ask = owner
		? [{key: 'a', ...menuItem(`Ask ${owner.name} to commit it`, {type: 'send', to: [owner], text})}]
		: [];
	const items = [{key: 'c', label: 'Commit it, with a message of mine', patch: form}, ...ask, no];
	return openMenu('Some work is not committed', listSome(files, 10), items, items.length - 1);
}

/** A branch that cannot land here can still be pushed. */
async function offerWays(api: ProjectApi, intent: LandIntent): Promise<StatePatch> {
	const {path} = intent;
	const {isOurs, branch, uncommitted, hasLanded, mayPush} = await api.call('surveyBranch', {path});
	if (uncommitted.length > 0) return askToCommit(intent, uncommitted);
	if (hasLanded) return {intent: {type: 'deleteLanded', path}};
	const push: Intent = {type: 'publishBranch', path};
	if (!isOurs && mayPush) return {intent: push};
	const others = mayPush ? [{key: 'p', ...menuItem('Push it for a pull request instead…', push)}] : [];
	try {
		const {plan, whyKept} = await findPlan(api, path);
		return plan.conflicts.length > 0 ? askToTell(plan, intent, others) : askToLand(plan, intent, whyKept, others);
	} catch (error) {
		if (!mayPush) throw error;
		return openMenu(`${branch} cannot land here`, [explain(error).message], [...others, no], 1);
	}
}

async function land(api: ProjectApi, {commit, ...intent}: LandIntent): Promise<StatePatch> {
	const {path, choice} = intent;
	if (choice) {
		const landing = api.call('worktree land', {...choice, worktree: path, agreed: choice.stamp});
		return landing.then(outcome => showLanding(outcome, intent), showGitFailure);
	}
	if (!commit) return {...(await offerWays(api, intent)), notice: undefined};
	const done = `Committed ${(await api.call('commitWork', {path, ...commit})).commit}`;
	// What stands in the way of the next step must not bring the form back.
	return {...(await offerWays(api, intent).catch(() => ({}))), ...say(done)};
}

const types = ['remove-worktree', 'land-worktree'];

export const isWorktreeIntent = (intent: Intent): intent is WorktreeIntent => types.includes(intent.type);

async function remove(api: ProjectApi, intent: IntentNamed<'remove-worktree'>): Promise<StatePatch> {
	const {worktree, ignored} = await api.call('worktree remove', {worktree: intent.path, agreed: intent.agreed});
	const path = qualify(splitMachine(intent.path).machine, worktree.path);
	if (!intent.agreed) {
		const lines = [path, ...describeIgnored(ignored, true), 'All else is committed and merged.'];
		const withBranch = menuItem('Remove it, and delete its branch', {
			type: 'deleteLanded',
			path: intent.path,
			agreed: ignored,
		});
		const alone = {key: 'y', ...menuItem('Remove it, and keep its branch', {...intent, agreed: ignored})};
		const items = [alone, ...(worktree.branch ? [{key: 'd', ...withBranch}] : []), no];
		return openMenu('Remove this worktree?', lines, items, items.length - 1);
	}
	return say(`Removed ${path}`);
}

export const performOnWorktree = (api: ProjectApi, intent: WorktreeIntent) =>
	intent.type === 'land-worktree' ? land(api, intent) : remove(api, intent);
