import type {SessionView} from '../../tracker/views.js';
import type {ScreenState} from '../state/state.js';
import type {Entry} from './detail-lines.js';

/** What the detail pane says of a session's worktree and pull request. */
export function worktreeEntries(_session: SessionView, _state: ScreenState): Entry[] {
	return [];
}
