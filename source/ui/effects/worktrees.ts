import type {ProjectApi} from '../../api/project-api.js';
import {askQuestion} from '../state/dialogs.js';
import type {WorktreeIntent} from '../state/intents/worktrees.js';
import {type Intent, type IntentNamed, type StatePatch, say} from '../state/state.js';

const types = ['remove-worktree'];

export const isWorktreeIntent = (intent: Intent): intent is WorktreeIntent => types.includes(intent.type);

export async function performOnWorktree(api: ProjectApi, intent: IntentNamed<'remove-worktree'>): Promise<StatePatch> {
	const {path} = await api.call('findRemovableWorktree', {path: intent.path});
	if (!intent.agreed) {
		const lines = [path, 'It holds no unsaved or unmerged work. Its branch stays.'];
		return askQuestion({title: 'Remove this worktree?', lines, yes: 'Remove it', intent: {...intent, agreed: true}});
	}
	await api.call('removeWorktree', {path});
	return say(`Removed ${path}`);
}
