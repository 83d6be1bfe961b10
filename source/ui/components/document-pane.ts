import type {HandoffView} from '../../tracker/views.js';
import type {ScreenState} from '../state/state.js';
import type {Span} from './theme.js';

/** What the detail pane shows of a handoff's document, below its facts. At most `room` lines. */
export function documentLines(_handoff: HandoffView, _state: ScreenState, _width: number, _room: number): Span[][] {
	return [];
}
