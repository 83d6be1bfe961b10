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
		.map(({binding, act}) => {
			const [key] = currentKeys(state, binding);
			return {label: binding.help, key: key?.length === 1 ? key : undefined, patch: act()};
		});
	return openMenu('Actions', [], items);
}

function openHelp(table: KeyGroup[], state: ScreenState): StatePatch {
	const lines = table.flatMap(({title, bindings}) => [
		'',
		styleSpan({text: title, tone: 'strong'}),
		...bindings.map(binding => `${printable(currentKeys(state, binding).join(' ')).padEnd(23)} ${binding.help}`),
	]);
	return openReader('Keys', lines.slice(1));
}

/** Two of these keys show the table that they are part of, so they get it only when they are pressed. */
export const defineScreenKeys = (getTable: () => KeyGroup[]) =>
	defineListGroup('Get help, and leave', [
		{
			name: 'actions',
			keys: ['space'],
			help: 'List what can be done with the row',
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
