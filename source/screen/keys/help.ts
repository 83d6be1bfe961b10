import {printable} from '../../text/printable.js';
import {styleSpan} from '../components/theme.js';
import {openReader} from '../reader/reader.js';
import {openMenu} from '../state/dialogs.js';
import type {ScreenState, StatePatch} from '../state/state.js';
import {startingKeys} from './actions.js';
import {type BindingFacts, currentKeys, defineListGroup, type KeyGroup} from './binding.js';

/** A key that only moves the cursor is no action. */
const isAction = (binding: BindingFacts) => binding.command !== undefined || startingKeys.bindings.includes(binding);

/** The menu has the actions that apply now. */
function openActionsMenu(table: KeyGroup[], state: ScreenState): StatePatch {
	const items = table
		.flatMap(group => group.activate(state)?.bindings ?? [])
		.filter(({binding, whyNot}) => isAction(binding) && whyNot() === undefined)
		.map(({binding, help, act}) => {
			const [key] = currentKeys(state, binding);
			return {label: help(), key: key?.length === 1 ? key : undefined, patch: act()};
		});
	return openMenu('Actions', [], items);
}

/** The actions that help opens with, in the order in which a newcomer needs them. They fit a screen of 80 by 24. */
const usualDay = [
	'new',
	'enter',
	'nextWaiting',
	'answer',
	'fork',
	'message',
	'archive',
	'stop',
	'find',
	'nextView',
	'actions',
	'quit',
];

type HelpRow = {name?: string; keys: string; help: string};

function listHelpRows(group: KeyGroup, state: ScreenState): HelpRow[] {
	const active = group.activate(state)?.bindings;
	return group.bindings.map(binding => ({
		name: binding.name,
		keys: printable(currentKeys(state, binding).join(' ')),
		help: active?.find(each => each.binding === binding)?.help() ?? binding.help,
	}));
}

function writeSection(title: string, rows: HelpRow[]): string[] {
	if (rows.length === 0) return [];
	const width = Math.max(10, ...rows.map(({keys}) => keys.length));
	return [
		'',
		styleSpan({text: title, tone: 'strong'}),
		...rows.map(({keys, help}) => `${keys.padEnd(width)}  ${help}`),
	];
}

function openHelp(table: KeyGroup[], state: ScreenState): StatePatch {
	const sections = table.map(group => ({title: group.title, rows: listHelpRows(group, state)}));
	const allRows = sections.flatMap(({rows}) => rows);
	const usual = usualDay.flatMap(name => allRows.filter(row => row.name === name));
	const isOther = (row: HelpRow) => !usual.includes(row);
	const lines = [
		...writeSection('A usual day', usual),
		...sections.flatMap(({title, rows}) => writeSection(title, rows.filter(isOther))),
	];
	return openReader('Keys', lines.slice(1));
}

/** Two of these keys show the table that they are part of, so they get it only when they are pressed. */
export const defineScreenKeys = (getTable: () => KeyGroup[]) =>
	defineListGroup('The screen itself', [
		{
			name: 'actions',
			keys: ['space'],
			help: 'List what can be done with this row',
			act: (_, state) => openActionsMenu(getTable(), state),
		},
		{
			name: 'help',
			keys: ['?'],
			help: 'Show these keys',
			footer: 'help',
			act: (_, state) => openHelp(getTable(), state),
		},
		{name: 'suspend', keys: ['ctrl+z'], help: 'Suspend the screen', act: () => ({intent: {type: 'suspend'}})},
		{
			name: 'quit',
			keys: ['q', 'ctrl+c'],
			help: 'Quit; sessions and forks go on',
			footer: 'quit',
			act: () => ({intent: {type: 'quit'}}),
		},
	]);
