// Chooses and binds the keys that lead back from an attached session, and on to the next that wants the user.
import {ForklineError} from '../../errors.js';
import type {Settings} from '../../store/settings.js';
import {type Command, writeScript} from './command.js';
import {spellKey, takesKey} from './detach-keys.js';
import type {PaneFacts} from './server.js';

/** Their names in the `keys` setting. */
const attachedActions = ['back', 'next'] as const;
type Action = (typeof attachedActions)[number];

/** One key, or two in a row, by tmux's names. */
type Sequence = [first: string, second?: string];

export type OwnKeys = Record<Action, Sequence[]>;

/**
 * Only ctrl with a letter is on every layout and in every terminal, and of those Claude, Codex and Gemini leave only
 * ctrl+q free. An agent is never given ctrl+z, so that stands in where the user's tmux takes ctrl+q.
 */
const leaders = ['C-q', 'C-z'];
const secondKeys = {back: 'q', next: 'n'};
const functionKeys = ['F12', 'F9', 'F8', 'F7', 'F6'];

const isFunctionKey = ([first, second]: Sequence) => /^F\d/.test(first) && !second;

/** Ctrl with h, i, j or m is backspace, tab or enter to a terminal. */
const firstKey = /^(ctrl\+([a-gkln-z\\\]^_]|space)|alt\+[a-z\d]|f([1-9]|1[0-2]))$/;

const toTmux = (key: string) =>
	key
		.replace('ctrl+', 'C-')
		.replace('alt+', 'M-')
		.replace('space', 'Space')
		.replace(/^f(?=\d)/, 'F');

const badKeysSetting = (cause: string) =>
	new ForklineError('bad-settings', `the keys setting ${cause}`, 'set it anew, or run `forkline config unset keys`');

function parseSequence(text: string): Sequence {
	const [first = '', second, ...more] = text.toLowerCase().trim().split(/\s+/);
	const isValid = firstKey.test(first) && (!second || firstKey.test(second) || /^[a-z\d]$/.test(second));
	if (isValid && more.length === 0) return second ? [toTmux(first), toTmux(second)] : [toTmux(first)];
	throw badKeysSetting(`gives "${text}" for an attached session, which takes keys such as ctrl+g, f5 or "ctrl+g b"`);
}

/** Whether a terminal could not tell the two apart. */
const clashes = (one: Sequence, other: Sequence) =>
	one[0] === other[0] && (!one[1] || !other[1] || one[1] === other[1]);

export const spellSequence = (sequence: Sequence) => sequence.flatMap(key => (key ? spellKey(key) : [])).join(' ');

/** Throws if the setting's keys for an attached session cannot work. */
export function readGivenKeys(setting: Settings['keys']): OwnKeys {
	const [back = [], next = []] = attachedActions.map(action => [setting[action] ?? []].flat().map(parseSequence));
	const twice = [...back, ...next].find((one, index, all) => all.slice(0, index).some(other => clashes(one, other)));
	if (twice) throw badKeysSetting(`gives "${spellSequence(twice)}" twice, or also as the start of two keys`);
	return {back, next};
}

/**
 * Each action gets a function key and a way that needs none, from the setting or else the first usual ones. A key that
 * the user has bound, here or in another tmux around the terminal, stays the user's.
 */
export function chooseKeys(facts: PaneFacts, outer: PaneFacts | undefined, setting: Settings['keys']): OwnKeys {
	const usersOwn = {...facts, 'key-table': 'root'};
	const isFree = (sequence: Sequence) =>
		!takesKey(sequence[0], usersOwn) && !sequence.some(key => key && outer && takesKey(key, outer));
	const given = readGivenKeys(setting);
	const keys = {back: given.back.filter(isFree), next: given.next.filter(isFree)};
	const findUnused = (candidates: Sequence[]) =>
		candidates
			.filter(one => isFree(one) && ![...keys.back, ...keys.next].some(other => clashes(one, other)))
			.slice(0, 1);

	for (const action of attachedActions) {
		const own = keys[action];
		if (own.every(isFunctionKey)) own.push(...findUnused(leaders.map(leader => [leader, secondKeys[action]])));
		if (!own.some(isFunctionKey)) own.unshift(...findUnused(functionKeys.map(key => [key])));
	}
	return keys.back.length > 0 ? keys : {...keys, back: [['F12']]};
}

/** For where there is room for one, and for where there is room for two. */
export function nameKeys(sequences: Sequence[]): {short: string; long: string} {
	const both = [sequences.find(isFunctionKey), sequences.find(each => !isFunctionKey(each))];
	const names = both.flatMap(each => (each ? spellSequence(each) : []));
	return {short: names.at(-1) ?? '', long: names.join(' or ')};
}

/** It takes the place of tmux's root table in Forkline's sessions, and the prefix works as ever. */
export const keyTable = 'forkline';

/** This option is set on an agent's pane, and on no pane that the user adds. */
export const agentMark = '@forkline-agent';

/** The table in which the key that follows a first one is looked up. */
const tableAfter = (first: string) => `${keyTable}-${first.replace(/[^\w-]/, sign => String(sign.charCodeAt(0)))}`;

/** In any other pane, the key is sent on as it is. */
function bindForAgent(key: string, command: Command): Command {
	const isForAgent = `#{?pane_in_mode,,#{${agentMark}}}`;
	return ['bind-key', '-T', keyTable, key, 'if-shell', '-F', isForAgent, command, ['send-keys', key]];
}

function bindSequence([first, second]: Sequence, command: Command): Command[] {
	const onFirst = second ? ['switch-client', '-T', tableAfter(first)] : command;
	// A shell in a pane that the user has added needs its ctrl+z.
	const start = first === 'C-z' ? bindForAgent(first, onFirst) : ['bind-key', '-T', keyTable, first, ...onFirst];
	return second ? [start, ['bind-key', '-T', tableAfter(first), second, ...command]] : [start];
}

/** Ctrl may still be held for a second key. On a layout with another script, only that gives a Latin letter. */
const withCtrlHeld = (sequences: Sequence[]) =>
	sequences.flatMap(([first, second = '']): Sequence[] => (/^[a-z]$/.test(second) ? [[first, `C-${second}`]] : []));

/** The script that makes the table anew. It holds a copy of the root table, which has the mouse and the user's keys. */
export function writeKeyTable({bindings}: PaneFacts, keys: OwnKeys, goBack: Command, goNext: Command): string {
	const earlier = new Set(bindings.map(({table}) => table).filter(table => `${table}-`.startsWith(`${keyTable}-`)));
	const clear = [...earlier].map(table => ['unbind-key', '-a', '-T', table]);
	const forAgent = [
		bindForAgent('C-z', ['display-message', `The session keeps running. ${nameKeys(keys.back).long} leaves it.`]),
		// A terminal may report shift+enter though tmux would not pass it on. Agents take ctrl+j for a new line.
		bindForAgent('S-Enter', ['send-keys', 'C-j']),
	];
	const copies = bindings
		.filter(({table}) => table === 'root')
		.map(({line}) => `${line.replace('-T root', `-T ${keyTable}`)}\n`);
	const bind = (back: Sequence[], next: Sequence[]) => [
		...back.flatMap(sequence => bindSequence(sequence, goBack)),
		...next.flatMap(sequence => bindSequence(sequence, goNext)),
	];
	const own = [...bind(withCtrlHeld(keys.back), withCtrlHeld(keys.next)), ...bind(keys.back, keys.next)];
	return [writeScript([...clear, ...forAgent]), ...copies, writeScript(own)].join('');
}
