import {listHeight} from '../../state/panes.js';
import {views} from '../../state/rows.js';
import type {ScreenState, StatePatch} from '../../state/state.js';
import {defineListGroup, type Selection} from '../binding.js';

function goToRow({rows}: ScreenState, index: number): StatePatch {
	const withinList = Math.max(0, Math.min(rows.length - 1, index));
	return {select: rows[withinList]?.id};
}

const moveBy = (state: ScreenState, rows: number) => goToRow(state, state.index + rows);

const viewAfter = ({view}: ScreenState, steps: number) =>
	views.at((views.indexOf(view) + steps) % views.length) ?? view;

const without = (ids: ReadonlySet<string>, id: string | undefined) => new Set([...ids].filter(other => other !== id));

function foldOrGoToSource({id, hasForks, folded, parent, lineEnd}: Selection, state: ScreenState): StatePatch {
	if (lineEnd) return {unfolded: without(state.unfolded, lineEnd), select: lineEnd};
	return id && hasForks && !folded ? {folds: new Set([...state.folds, id])} : {select: parent};
}

function unfold({id, folded}: Selection, {folds, unfolded}: ScreenState): StatePatch {
	return folded || !id ? {folds: without(folds, id)} : {unfolded: new Set([...unfolded, id])};
}

export const navigationKeys = defineListGroup('Move around', [
	{name: 'down', keys: ['j', 'down', 'wheeldown'], help: 'Move down', act: (_, state) => moveBy(state, 1)},
	{name: 'up', keys: ['k', 'up', 'wheelup'], help: 'Move up', act: (_, state) => moveBy(state, -1)},
	{
		name: 'pageDown',
		keys: ['pagedown', 'ctrl+d'],
		help: 'Move a page down',
		act: (_, state) => moveBy(state, listHeight(state)),
	},
	{
		name: 'pageUp',
		keys: ['pageup', 'ctrl+u'],
		help: 'Move a page up',
		act: (_, state) => moveBy(state, -listHeight(state)),
	},
	{name: 'first', keys: ['g', 'home'], help: 'Go to the first row', act: (_, state) => goToRow(state, 0)},
	{name: 'last', keys: ['G', 'end'], help: 'Go to the last row', act: (_, state) => goToRow(state, state.rows.length)},
	{
		name: 'fold',
		keys: ['h', 'left'],
		help: 'Fold its line or its forks, or go to its source',
		whyNot: ({hasForks, folded, parent}) =>
			(hasForks && !folded) || parent ? undefined : 'This row has no forks to fold, and no source to go to',
		act: foldOrGoToSource,
	},
	{
		name: 'unfold',
		keys: ['l', 'right'],
		help: 'Unfold its forks, or the ended sessions before it',
		whyNot: ({folded, earlier}) => (folded || earlier ? undefined : 'This row has nothing folded'),
		act: unfold,
	},
	{
		name: 'nextView',
		keys: ['tab'],
		help: 'Go to the next view',
		footer: (_, state) => viewAfter(state, 1),
		act: (_, state) => ({view: viewAfter(state, 1)}),
	},
	{
		name: 'previousView',
		keys: ['shift+tab'],
		help: 'Go to the view before',
		act: (_, state) => ({view: viewAfter(state, -1)}),
	},
	...views.map((view, index) => ({
		name: view,
		keys: [String(index + 1)],
		help: `Go to the ${view}`,
		act: () => ({view}),
	})),
]);
