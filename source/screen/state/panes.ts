// How the list, the detail pane and the preview share the screen.
import {bodyHeight, type ScreenState} from './state.js';

type Sized = Pick<ScreenState, 'size' | 'rows'>;

/** From this width on, the detail pane stands beside the list. Below it, a row needs the whole width. */
const wide = 110;

/** Less than this leaves no room for the detail pane. */
const smallest = {columns: 50, height: 9};

export function choosePlacement(state: Pick<ScreenState, 'size'>): 'beside' | 'below' | 'none' {
	if (state.size.columns >= wide) return 'beside';
	return state.size.columns >= smallest.columns && bodyHeight(state) >= smallest.height ? 'below' : 'none';
}

/** How many of the list's rows are in sight at most. */
export function listHeight(state: Sized): number {
	const height = bodyHeight(state);
	if (choosePlacement(state) !== 'below') return height;
	return Math.max(1, Math.min(state.rows.length, Math.floor(height / 2)));
}
