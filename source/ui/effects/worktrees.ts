import type {ProjectApi} from '../../api/project-api.js';
import {explain, ForklineError} from '../../errors.js';
import {describeIgnored} from '../../wording/land.js';
import {askQuestion} from '../state/dialogs.js';
import type {HintKeys, WorktreeIntent} from '../state/intents/worktrees.js';
import {type Intent, type IntentNamed, type StatePatch, say} from '../state/state.js';
import {land} from './land.js';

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
