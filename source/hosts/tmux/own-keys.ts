// Which keys lead back from an attached session, and on to the next that wants the user.
import {ForklineError} from '../../errors.js';
import type {Settings} from '../../store/settings.js';
import {spellKey, takesKey} from './detach-keys.js';
import type {PaneFacts} from './server.js';

/** Their names in the `keys` setting. */
const attachedActions = ['back', 'next'] as const;
type Action = (typeof attachedActions)[number];

/** One key, or two in a row, by tmux's names. */
export type Sequence = [first: string, second?: string];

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
