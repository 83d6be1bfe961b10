import {defineListGroup, onSession} from '../../screen/keys/binding.js';
import {type ScreenState, say} from '../../screen/state/state.js';
import type {SessionView} from '../../tracker/views.js';

const findKeys = ({keymap}: ScreenState) => ({stop: keymap.stop?.[0] ?? 'x', land: keymap.land?.[0] ?? 'L'});

/** Until the worktree's kind is known the key applies, and its action refuses for the same reasons. */
function whyNoWorktree({id, name, cwd}: SessionView, state: ScreenState, verb: string): string | undefined {
	const known = state.pullRequest?.session === id ? state.pullRequest : undefined;
	if (known?.kind === 'main') return `${name} is in the main checkout, so it has no worktree to ${verb}`;
	if (known?.kind === 'other') return `Forkline did not make the worktree of ${name}, so it will not ${verb} it`;
	if (known?.kind !== null) return undefined;
	return state.overview.folders[cwd] ? `${name} is not in a git repository` : `The folder of ${name} is gone`;
}

function whyNotRemove(session: SessionView, state: ScreenState): string | undefined {
	const {stop, land} = findKeys(state);
	const running = `${session.name} still runs. Press ${stop} to stop it, or ${land} to land its work`;
	return whyNoWorktree(session, state, 'remove') ?? (session.status === 'ended' ? undefined : running);
}

function whyNotLand(session: SessionView, state: ScreenState): string | undefined {
	const {name, status} = session;
	// In any checkout, work can be committed and a branch pushed.
	const noWorktree = state.pullRequest?.kind === null ? whyNoWorktree(session, state, 'land') : undefined;
	if (noWorktree || status === 'idle' || status === 'ended') return noWorktree;
	if (status === 'waiting') return `${name} needs you, so its work may be unfinished`;
	return `${name} is ${status}. Wait for it, or press ${findKeys(state).stop} to stop it`;
}

export const worktreeKeys = defineListGroup('Worktrees', [
	{
		name: 'land',
		keys: ['L'],
		help: 'Finish its work: commit it, land it, or open a pull request',
		command: 'worktree land',
		...onSession({
			whyNot: whyNotLand,
			act: ({cwd, id, name, takesMessages, takesLines}) => ({
				...say('Working out the landing…'),
				intent: {type: 'land-worktree', path: cwd, owner: takesMessages ? {id, name, takesLines} : undefined},
			}),
		}),
	},
	{
		name: 'removeWorktree',
		keys: ['W'],
		help: "Remove this ended session's worktree",
		command: 'worktree remove',
		...onSession({
			whyNot: whyNotRemove,
			act: ({cwd}) => ({intent: {type: 'remove-worktree', path: cwd}}),
		}),
	},
]);
