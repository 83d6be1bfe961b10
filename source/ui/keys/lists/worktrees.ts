import {defineListGroup, onSession} from '../binding.js';

export const worktreeKeys = defineListGroup('Worktrees', [
	{
		name: 'removeWorktree',
		keys: ['W'],
		help: "Remove the ended session's worktree",
		command: 'worktree remove',
		...onSession({act: ({cwd}) => ({intent: {type: 'remove-worktree', path: cwd}})}),
	},
]);
