import {statuses, statusWords} from '../../../model/sessions/status.js';
import {openMenu} from '../../state/dialogs.js';
import {findNextWanting} from '../../state/queue.js';
import type {ScreenState, StatePatch} from '../../state/state.js';
import {defineListGroup, type Selection} from '../binding.js';

/** Selects the next session that wants the user, and undoes the fold, filter, view or project that hides it. */
function goToNextWanting(state: ScreenState): StatePatch {
	const {session, project} = findNextWanting(state) ?? {};
	if (!session) return {};
	if (state.rows.some(({id, fit}) => id === session.id && fit > 0)) return {select: session.id};
	if (project) return {intent: {type: 'switch-project', project: project.id, session: session.id}};
	return {view: 'sessions', folds: new Set(), filter: {}, select: session.id};
}

/** The footer has the key only while it leads somewhere else. */
const nameNextWanting = ({id}: Selection, state: ScreenState) =>
	findNextWanting(state)?.session.id === id ? '' : 'next';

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
		footer: nameNextWanting,
		whyNot: (_, state) => (findNextWanting(state) ? undefined : 'No session is known to want you'),
		act: (_, state) => goToNextWanting(state),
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
		command: 'list --hide-ended',
		act: (_, {filter}) => ({filter: {...filter, hideEnded: !filter.hideEnded}}),
	},
	{
		name: 'showAll',
		keys: ['.'],
		help: 'Show or leave out what is hidden and archived',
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
