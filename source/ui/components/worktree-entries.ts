import {clock} from '../../text/time.js';
import type {SessionView} from '../../tracker/views.js';
import type {ScreenState} from '../state/state.js';
import type {PullRequestPreview} from '../state/worktree.js';
import type {Entry} from './entry.js';
import type {Tone} from './theme.js';

const checkTones: Record<string, Tone> = {passed: 'good', failed: 'bad', pending: 'busy', none: 'faint'};

function forgeEntries(forge: PullRequestPreview['forge'], now: number): Entry[] {
	if (!forge?.answer) return [];
	const {pr, unknown} = forge.answer;
	if (!pr) return [['PR', unknown ? `unknown: ${unknown}` : 'none', 'faint']];
	const pullRequest: Entry = ['PR', `#${pr.number}, ${pr.state.toLowerCase()}`];
	if (unknown) return [pullRequest, ['Checks', `unknown: ${unknown}`, 'faint']];
	const failing = pr.failing.length > 0 ? `: ${pr.failing.join(', ')}` : '';
	return [pullRequest, ['Checks', `${pr.checks}${failing}, at ${clock(forge.at, now)}`, checkTones[pr.checks]]];
}

/** What the detail pane says of a session's worktree and pull request. */
export function worktreeEntries(session: SessionView, {pullRequest, overview, now}: ScreenState): Entry[] {
	if (pullRequest?.session !== session.id || (session.status === 'ended' && !overview.folders[session.cwd])) return [];
	return [['Lands in', pullRequest.base], ...forgeEntries(pullRequest.forge, now)];
}
