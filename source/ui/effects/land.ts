import type {Output} from '../../api/operations.js';
import type {ProjectApi} from '../../api/project-api.js';
import {explain, ForklineError} from '../../errors.js';
import {
	describeConflict,
	describeLanding,
	describePlan,
	findSessionToTell,
	listSome,
	writeConflictMessage,
} from '../../wording/land.js';
import {askQuestion, openMenu} from '../state/dialogs.js';
import {type IntentNamed, type MenuItem, type StatePatch, say} from '../state/state.js';

type LandIntent = IntentNamed<'land-worktree'>;
type Plan = Output<'planLanding'>;

/** A worktree that may not be removed may still be landed and kept. `whyKept` is then the refusal of its removal. */
async function findPlan(api: ProjectApi, path: string): Promise<{plan: Plan; whyKept?: string}> {
	try {
		return {plan: await api.call('planLanding', {path, keep: false})};
	} catch (error) {
		const {code, message} = explain(error);
		if (code !== 'has-work' && code !== 'has-draft') throw error;
		return {plan: await api.call('planLanding', {path, keep: true}), whyKept: message};
	}
}

function askToTell(plan: Plan, {keys}: LandIntent): StatePatch {
	const session = findSessionToTell(plan);
	if (!session) {
		const cause = `${describeConflict(plan)}, so nothing was changed: ${plan.conflicts.join(', ')}`;
		const hint =
			plan.sessions.length > 0
				? `merge ${plan.base} into it and resolve that, then press ${keys.land} again`
				: `to have its session resolve that, press ${keys.resume} to resume it, then ${keys.land} again`;
		throw new ForklineError('conflict', cause, hint);
	}
	const text = writeConflictMessage(plan);
	return askQuestion({
		title: describeConflict(plan),
		lines: ['Nothing was changed.', ...listSome(plan.conflicts, 8), '', `Tell ${session.name}?`, text],
		yes: 'Send this message',
		intent: {type: 'send', to: [{id: session.id, name: session.name}], text},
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
	const lines = [...(whyKept ? [`${whyKept}.`] : []), ...describePlan(plan, {keep, most: 4, isBrief: true})];
	return openMenu(`Land ${plan.branch}?`, lines, items, items.length - 1);
}

/** What a hook has printed is too long for a notice. */
function showGitFailure(error: unknown): StatePatch {
	const {code, message, hint} = explain(error);
	if (code !== 'land-failed' && code !== 'conflict') throw error;
	const dialog = openMenu('The landing failed', [...message.split('\n'), '', hint], [{label: 'Close', patch: {}}]);
	return {...dialog, notice: undefined};
}

async function showLanding(api: ProjectApi, landing: Output<'landWorktree'>, intent: LandIntent): Promise<StatePatch> {
	const {path, keys} = intent;
	if ('conflicts' in landing) {
		const plan = await api.call('planLanding', {path, keep: true});
		return {...askToTell({...plan, ...landing}, intent), notice: undefined};
	}
	const text = describeLanding(landing);
	if (!landing.keptBecause) return say(text);
	return {notice: {text, hint: `see to that, then press ${keys.removeWorktree} to remove it`, failed: true}};
}

export async function land(api: ProjectApi, intent: LandIntent): Promise<StatePatch> {
	const {path, choice} = intent;
	if (choice)
		return api.call('landWorktree', {path, ...choice}).then(done => showLanding(api, done, intent), showGitFailure);
	const {plan, whyKept} = await findPlan(api, path);
	const question = plan.conflicts.length > 0 ? askToTell(plan, intent) : askToLand(plan, intent, whyKept);
	return {...question, notice: undefined};
}
