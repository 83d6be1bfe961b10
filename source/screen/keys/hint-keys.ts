// An error's hint names a command. On the screen it names a key instead, wherever that key does just the same.
import {quoteForShell} from '../../text/template.js';
import type {Intent} from '../state/intent.js';
import type {Row} from '../state/rows.js';
import {browse, type Notice, type ScreenState, type StatePatch} from '../state/state.js';
import {currentKeys} from './binding.js';
import {listGroups} from './table.js';

/** The keys that stand for a command and apply to a row, each with what it would do there. */
function listKeysFor(command: string, state: ScreenState, index: number) {
	const onRow = {...state, mode: browse, index};
	const bindings = listGroups.flatMap(group => group.activate(onRow)?.bindings ?? []);
	return bindings.flatMap(({binding, whyNot, act}) => {
		const [key] = currentKeys(state, binding);
		const standsForIt = binding.command?.split(', ').includes(command);
		return key && standsForIt && whyNot() === undefined ? [{key, patch: act()}] : [];
	});
}

/** A key may stand for several commands, so only its intent tells which one it is on this row. */
function isIntentOf(command: string, id: string, intent: Intent | undefined): boolean {
	if (!intent) return false;
	if (intent.type === 'archive')
		return command === (intent.archived ? 'archive' : 'unarchive') && intent.handoffs.includes(id);
	if (intent.type === 'withdraw') return command === 'cancel' && intent.message === id;
	// The command opens no second receiver unless it is told to.
	if (intent.type === 'open' && intent.again) return false;
	return intent.type === command && Object.values(intent).includes(id);
}

/** The id of what a command's argument names in this row. */
function findTarget({session, handoff, message}: Row, argument: string): string | undefined {
	if (session && quoteForShell(session.name) === argument) return session.id;
	return [session?.id, handoff?.id, message?.id].find(id => id === argument);
}

const listMenuItems = ({mode}: StatePatch) => (mode?.kind === 'menu' ? mode.items : []);

function describeKeysOnRow(state: ScreenState, command: string, argument: string): string | undefined {
	const [row, namesake] = state.rows.filter(each => findTarget(each, argument));
	const id = row && findTarget(row, argument);
	if (!row || !id || namesake) return undefined;
	const index = state.rows.indexOf(row);
	const where = index === state.index ? '' : ` on ${row.session?.name ?? row.handoff?.task ?? 'that message'}`;
	for (const {key, patch} of listKeysFor(command, state, index)) {
		if (isIntentOf(command, id, patch.intent)) return `${key}${where}`;
		const item = listMenuItems(patch).find(each => isIntentOf(command, id, each.patch.intent));
		if (item) return `${key}${where} and choose "${item.label}"`;
	}
	return undefined;
}

/** A command with no argument has a key if that key opens a form to ask for the rest. */
function describeKeys(state: ScreenState, commandLine: string): string | undefined {
	const [command = '', ...rest] = commandLine.split(' ');
	if (rest.length > 0) return describeKeysOnRow(state, command, rest.join(' '));
	return listKeysFor(command, state, state.index).find(({patch}) => patch.mode?.kind === 'form')?.key;
}

/** The second step of a hint, such as "then run", is left alone: its key may apply only after the first. */
const commandInHint = /(?<!then )(run | with |: )`forkline ([^`]+)`/g;

export function nameKeysInHint(state: ScreenState, notice: Notice): Notice {
	// In a dialog, the keys of the lists would be typed as text.
	const isInList = state.mode.kind === 'browse' || state.mode.kind === 'preview';
	const press = isInList ? 'press' : 'press esc, then';
	const hint = notice.hint?.replace(commandInHint, (whole, lead: string, commandLine: string) => {
		const keys = describeKeys(state, commandLine);
		if (!keys) return whole;
		if (lead === 'run ') return `${press} ${keys}`;
		return `: ${press} ${keys}`;
	});
	return {...notice, hint};
}
