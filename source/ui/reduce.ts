import {findKey, formKey, menuKey, readerKey} from './keys/dialog-keys.js';
import {moveFor} from './keys/keymap.js';
import {buildRows, rowInputs} from './state/rows.js';
import {bodyHeight, browse, type Intent, type ScreenState, type StatePatch} from './state/state.js';
import type {Key} from './terminal/key-parser.js';

export type Step = {state: ScreenState; intent?: Intent};

function indexOfSelected({rows, index, selected, view}: ScreenState): number {
	const id = selected[view];
	if (id === undefined) return -1;
	if (rows[index]?.id === id) return index;
	const own = rows.findIndex(row => row.id === id);
	// In the tree, a handoff's row gives way to its receiver's.
	return own >= 0 ? own : rows.findLastIndex(row => row.handoff?.id === id);
}

/** Keeps the rows, the selection and the scroll position in step with the rest. */
function settle(before: ScreenState | undefined, changed: ScreenState): ScreenState {
	const rows = before && rowInputs.every(part => before[part] === changed[part]) ? before.rows : buildRows(changed);
	const state = {...changed, rows};
	const sought =
		before &&
		(before.filter.text !== state.filter.text || before.filter.status !== state.filter.status) &&
		(state.filter.text || state.filter.status);
	const found = sought
		? rows.reduce((best, row, at) => (row.fit > (rows[best]?.fit ?? 0) ? at : best), 0)
		: indexOfSelected(state);
	const index =
		found >= 0 ? found : before?.view === state.view ? Math.max(0, Math.min(state.index, rows.length - 1)) : 0;
	const height = bodyHeight(state);
	const top = Math.max(0, Math.min(Math.max(state.top, index - height + 1), index, rows.length - height));
	return {...state, index, top, selected: {...state.selected, [state.view]: rows[index]?.id}};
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
		showAll: false,
		verdicts: {},
		filter: {},
		projects: [],
		keymap: {},
		agents: ['claude'],
		...given,
	});
}

function dueEdit({editAfter, overview, mode}: ScreenState): Intent | undefined {
	const handoff = editAfter && overview.handoffs.find(({id}) => id === editAfter.handoff);
	return editAfter && handoff && !handoff.scribe && mode.kind === 'browse' ? {type: 'edit', ...editAfter} : undefined;
}

export function applyPatch(before: ScreenState, {intent, select, ...changes}: StatePatch): Step {
	const changed = {...before, ...changes, verdicts: {...before.verdicts, ...changes.verdicts}};
	const state = settle(
		before,
		select ? {...changed, selected: {...changed.selected, [changed.view]: select}} : changed,
	);
	if (intent?.type === 'cancel') return {state: {...state, editAfter: undefined}, intent};
	const edit = intent ? undefined : dueEdit(state);
	return edit ? {state: {...state, editAfter: undefined}, intent: edit} : {state, intent};
}

export function applyKey(state: ScreenState, key: Key): Step {
	const {mode} = state;
	if (mode.kind === 'browse') return applyPatch(state, {notice: undefined, ...moveFor(state, key.name)});
	if (mode.kind === 'find') return applyPatch(state, findKey(mode, key, state));
	if (key.name === 'escape' || key.name === 'ctrl+c') return applyPatch(state, {mode: browse});
	if (mode.kind === 'preview')
		return applyPatch(state, key.name === 'q' ? {mode: browse} : (moveFor(state, key.name) ?? {}));
	if (mode.kind === 'form') return applyPatch(state, formKey(mode, key));
	if (mode.kind === 'reader') return applyPatch(state, readerKey(mode, key, state));
	return applyPatch(state, mode.kind === 'menu' ? menuKey(mode, key) : {});
}
