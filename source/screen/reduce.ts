import {dispatchKey} from './keys/table.js';
import type {Intent} from './state/intent.js';
import {listHeight} from './state/panes.js';
import {buildRows, type Row, rowInputs} from './state/rows.js';
import {browse, type ScreenState, type StatePatch} from './state/state.js';
import type {Key} from './terminal/key-parser.js';

export type Step = {state: ScreenState; intent?: Intent};

function indexOfSelected({rows, index, selected, view}: ScreenState): number {
	const id = selected[view];
	if (id === undefined) return -1;
	if (rows[index]?.id === id) return index;
	const own = rows.findIndex(row => row.id === id);
	// In the tree, a handoff's row gives way to its receiver's, and an ended session's to the end of its line.
	return own >= 0 ? own : rows.findLastIndex(row => row.handoff?.id === id || row.earlier?.includes(id));
}

function indexOfBestFit(rows: Row[]): number {
	let best = {index: 0, fit: 0};
	for (const [index, {fit}] of rows.entries()) {
		if (fit > best.fit) best = {index, fit};
	}
	return best.index;
}

function isNewSearch(before: ScreenState, {filter}: ScreenState): boolean {
	const hasChanged = before.filter.text !== filter.text || before.filter.status !== filter.status;
	return hasChanged && Boolean(filter.text || filter.status);
}

function chooseIndex(before: ScreenState | undefined, state: ScreenState): number {
	if (before && isNewSearch(before, state)) return indexOfBestFit(state.rows);
	const selected = indexOfSelected(state);
	if (selected >= 0) return selected;
	// The selected row is gone, so the cursor stays where it was.
	if (before?.view === state.view) return Math.max(0, Math.min(state.index, state.rows.length - 1));
	return 0;
}

/** Scrolls as little as keeps the selected row in sight and the panel full. */
function chooseTop(state: ScreenState, index: number): number {
	const height = listHeight(state);
	const scrolledDown = Math.max(state.top, index - height + 1);
	return Math.max(0, Math.min(scrolledDown, index, state.rows.length - height));
}

/** Keeps the rows, the selection and the scroll position in step with the rest. */
function settle(before: ScreenState | undefined, changed: ScreenState): ScreenState {
	const keepsRows = before && rowInputs.every(part => before[part] === changed[part]);
	const rows = keepsRows ? before.rows : buildRows(changed);
	const state = {...changed, rows};
	const index = chooseIndex(before, state);
	return {...state, index, top: chooseTop(state, index), selected: {...state.selected, [state.view]: rows[index]?.id}};
}

export function initialState(
	given: Pick<ScreenState, 'title' | 'size' | 'now' | 'overview'> & Partial<ScreenState>,
): ScreenState {
	return settle(undefined, {
		view: 'sessions',
		mode: browse,
		rows: [],
		index: 0,
		top: 0,
		selected: {},
		folds: new Set(),
		unfolded: new Set(),
		elsewhere: [],
		showAll: false,
		verdicts: {},
		filter: {},
		projects: [],
		keymap: {},
		...given,
	});
}

/** A fork that is to be edited opens in the editor once its scribe is done and no dialog is open. */
function findDueEdit({editAfter, overview, mode}: ScreenState): Intent | undefined {
	if (!editAfter || mode.kind !== 'browse') return undefined;
	const handoff = overview.handoffs.find(({id}) => id === editAfter.handoff);
	// Another machine may tell of a handoff before its scribe has started.
	const isWritten = handoff && !handoff.scribe && (handoff.documentExists || handoff.failure);
	return isWritten ? {type: 'edit', ...editAfter} : undefined;
}

export function applyPatch(before: ScreenState, {intent, select, ...changes}: StatePatch): Step {
	const changed = {...before, ...changes, verdicts: {...before.verdicts, ...changes.verdicts}};
	if (select) changed.selected = {...changed.selected, [changed.view]: select};
	const state = settle(before, changed);
	if (intent?.type === 'cancel') return {state: {...state, editAfter: undefined}, intent};
	if (intent) return {state, intent};
	const edit = findDueEdit(state);
	return edit ? {state: {...state, editAfter: undefined}, intent: edit} : {state};
}

export function applyKey(state: ScreenState, key: Key): Step {
	// Typing in a dialog must not wipe the outcome of an earlier action before the user has seen it.
	const keepsNotice = state.mode.kind !== 'browse' && !state.notice?.isWhyNot;
	return applyPatch(state, {notice: keepsNotice ? state.notice : undefined, ...dispatchKey(state, key)});
}
