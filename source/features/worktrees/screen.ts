import type {Output} from '../../api/operations.js';
import type {ProjectApi} from '../../api/project-api.js';
import {explain, ForklineError} from '../../errors.js';
import {askQuestion, openMenu} from '../../screen/state/dialogs.js';
import type {HintKeys, Intent, IntentNamed, WorktreeIntent} from '../../screen/state/intent.js';
import {type MenuItem, type StatePatch, say} from '../../screen/state/state.js';
import {
	describeConflict,
	describeIgnored,
	describeLanding,
	describePlan,
	findSessionToTell,
	listSome,
	writeConflictMessage,
} from '../../wording/land.js';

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

async function land(api: ProjectApi, intent: LandIntent): Promise<StatePatch> {
	const {path, choice} = intent;
	if (choice)
		return api.call('landWorktree', {path, ...choice}).then(done => showLanding(api, done, intent), showGitFailure);
	const {plan, whyKept} = await findPlan(api, path);
	const question = plan.conflicts.length > 0 ? askToTell(plan, intent) : askToLand(plan, intent, whyKept);
	return {...question, notice: undefined};
}

const types = ['remove-worktree', 'land-worktree'];

export const isWorktreeIntent = (intent: Intent): intent is WorktreeIntent => types.includes(intent.type);

/** A hint that was written for a shell names a command. Here, it names the key that does the same. */
function nameKeys(error: unknown, keys: HintKeys): ForklineError {
	const {code, message, hint} = explain(error);
	const withKeys = hint
		.replace(/run `forkline worktree remove .*`/, () => `press ${keys.removeWorktree}`)
		.replace(/`forkline worktree land .*`/, () => keys.land)
		.replace(/stop it first/, () => `stop it first, with ${keys.stop} on its row`)
		.replace(/^land (it )?again/, () => `press ${keys.land} again`)
		.replace(/^.*run `forkline worktree list`.*/, 'select a session that was started in a worktree');
	return new ForklineError(code, message, withKeys);
}

async function remove(api: ProjectApi, intent: IntentNamed<'remove-worktree'>): Promise<StatePatch> {
	const {path, ignored} = await api.call('findRemovableWorktree', {path: intent.path});
	if (!intent.agreed) {
		const lines = [path, ...describeIgnored(ignored, true), 'All else is committed and merged. Its branch stays.'];
		return askQuestion({title: 'Remove this worktree?', lines, yes: 'Remove it', intent: {...intent, agreed: ignored}});
	}
	await api.call('removeWorktree', {path, ignored: intent.agreed});
	return say(`Removed ${path}`);
}

export async function performOnWorktree(api: ProjectApi, intent: WorktreeIntent): Promise<StatePatch> {
	try {
		return await (intent.type === 'land-worktree' ? land(api, intent) : remove(api, intent));
	} catch (error) {
		throw nameKeys(error, intent.keys);
	}
}
