import {statuses, statusWords} from '../../../model/sessions/status.js';
import {openMenu} from '../../state/dialogs.js';
import type {Row} from '../../state/rows.js';
import type {ScreenState, StatePatch} from '../../state/state.js';
import {defineListGroup} from '../binding.js';

const isWaiting = ({session, fit}: Row) => session?.status === 'waiting' && fit > 0;

/** Selects the next row that needs the user. If none is in sight, it undoes the fold, filter or view that hides one. */
function selectNextWaiting({rows, index, overview, filter}: ScreenState): StatePatch | undefined {
	const row = rows.find((each, at) => at > index && isWaiting(each)) ?? rows.find(isWaiting);
	if (row) return {select: row.id};
	const session = overview.sessions.find(({status, hidden}) => status === 'waiting' && !hidden);
	return session && {view: 'sessions', folds: new Set(), filter: {hideEnded: filter.hideEnded}, select: session.id};
}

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
		help: 'Go to the next session that needs you',
		command: 'list --status waiting',
		footer: 'needs you',
		whyNot: (_, state) => (selectNextWaiting(state) ? undefined : 'No session is known to need you'),
		act: (_, state) => selectNextWaiting(state) ?? {},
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
		help: 'Drop the find and the status filter',
		act: (_, {filter}) => ({filter: {hideEnded: filter.hideEnded}}),
	},
]);
