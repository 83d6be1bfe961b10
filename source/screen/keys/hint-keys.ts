// An error's hint names a command. On the screen it names a key instead, wherever that key does just the same.

import {findStepTarget, type Part, type Step, toHint, writePart} from '../../hints.js';
import {qualify} from '../../model/address.js';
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
	if (session?.name === argument) return session.id;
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

/** A step that names no row is taken on the selected one. */
function describeKeys(state: ScreenState, step: Step): string | undefined {
	const target = findStepTarget(step);
	if (target !== undefined) return describeKeysOnRow(state, step.operation, qualify(step.machine ?? null, target));
	const bindings = listGroups.flatMap(group => group.bindings);
	const binding = bindings.find(({command}) => command?.split(', ').includes(step.operation));
	return binding && currentKeys(state, binding)[0];
}

export function nameKeysInHint(state: ScreenState, notice: Notice): Notice & {hint?: string} {
	// In a dialog, the keys of the lists would be typed as text.
	const isInList = state.mode.kind === 'browse' || state.mode.kind === 'preview';
	function word(part: Part): string {
		if (typeof part === 'string' || part.onScreen === undefined) return writePart(part);
		const keys = describeKeys(state, part);
		if (!keys && part.onScreen.includes('%')) return writePart(part);
		return part.onScreen.replace('%', () => (isInList ? `${keys}` : `esc, then ${keys}`));
	}
	return {...notice, hint: notice.hint && toHint(notice.hint).parts.map(word).join('')};
}
