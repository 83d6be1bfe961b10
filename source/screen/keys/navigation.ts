import {statuses, statusWords} from '../../model/sessions/status.js';
import {openMenu} from '../state/dialogs.js';
import {listHeight} from '../state/panes.js';
import {findNextInQueue} from '../state/queue.js';
import {views} from '../state/rows.js';
import type {ScreenState, StatePatch} from '../state/state.js';
import {defineListGroup, type Selection} from './binding.js';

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
		help: 'Fold this row, or go to the one that it came from',
		whyNot: ({hasForks, folded, parent}) =>
			(hasForks && !folded) || parent ? undefined : 'This row has no forks to fold, and came from no other',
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
		help: 'Go to the next view: sessions, handoffs, messages, projects',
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

/** Selects the next session that wants the user, and undoes the fold, filter, view or project that hides it. */
function goToNextInQueue(state: ScreenState): StatePatch {
	const {session, project} = findNextInQueue(state) ?? {};
	if (!session) return {};
	if (state.rows.some(({id, fit}) => id === session.id && fit > 0)) return {select: session.id};
	if (project) return {intent: {type: 'switch-project', project: project.id, session: session.id}};
	return {view: 'sessions', folds: new Set(), filter: {}, select: session.id};
}

/** The footer has the key only while it leads somewhere else. */
const nameNextInQueue = ({id}: Selection, state: ScreenState) =>
	findNextInQueue(state)?.session.id === id ? '' : 'next';

function openStatusMenu({filter}: ScreenState): StatePatch {
	const items = [undefined, ...statuses].map(status => ({
		label: status ? statusWords[status] : 'in any status',
		patch: {filter: {...filter, status}},
	}));
	return openMenu('Show sessions that are', [], items);
}

export const filterKeys = defineListGroup('Find and filter', [
	{
		name: 'nextWaiting',
		keys: ['w'],
		help: 'Go to the next session that wants you, in any project',
		command: 'list --all-projects',
		footer: nameNextInQueue,
		whyNot: (_, state) => (findNextInQueue(state) ? undefined : 'No session is known to want you'),
		act: (_, state) => goToNextInQueue(state),
	},
	{
		name: 'status',
		keys: ['s'],
		help: 'Show only one status',
		command: 'list --status',
		act: (_, state) => openStatusMenu(state),
	},
	{
		name: 'hideEnded',
		keys: ['E'],
		help: 'Leave out ended sessions, or show them',
		helpOnRow: (_, {filter}) => (filter.hideEnded ? 'Show ended sessions' : 'Leave out ended sessions'),
		command: 'list --hide-ended',
		act: (_, {filter}) => ({filter: {...filter, hideEnded: !filter.hideEnded}}),
	},
	{
		name: 'showAll',
		keys: ['.'],
		help: 'Show or leave out what is hidden and archived',
		helpOnRow: (_, {showAll}) => `${showAll ? 'Leave out' : 'Show'} what is hidden and archived`,
		command: 'list --all, handoffs --all',
		act: (_, {showAll}) => ({showAll: !showAll}),
	},
	{
		name: 'clear',
		keys: ['escape'],
		help: 'Drop the find, the status filter and the marks',
		act: (_, {filter, starting}) => ({
			filter: {hideEnded: filter.hideEnded},
			starting: starting && {...starting, marked: []},
		}),
	},
]);
