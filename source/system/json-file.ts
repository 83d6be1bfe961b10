import {readFileSync} from 'node:fs';
import {decodeText} from '../text/decode.js';

/** Reads JSON that a person wrote, in any encoding. For bad syntax, `refuse` is given the cause, with its line if known. */
export function readUsersJson(path: string, refuse: (cause: string) => Error, ifEmpty?: unknown): unknown {
	const text = decodeText(readFileSync(path));
	if (text.trim() === '') {
		if (ifEmpty === undefined) throw refuse('is empty');
		return ifEmpty;
	}
	try {
		return JSON.parse(text.trimEnd());
	} catch (error) {
		// Node's own message may quote the file, which can hold a secret.
		const bare = text.replace(/"(?:[^"\\\n]|\\.)*"/g, string => 'x'.repeat(string.length));
		const habit = /(?<comma>,\s*[\]}])|\/[/*]/.exec(bare);
		const position = habit?.index ?? Number(/position (\d+)/.exec(String(error))?.[1]);
		const what = habit ? (habit.groups?.comma ? ': a comma ends a list or object' : ': it has a comment') : '';
		const where = Number.isNaN(position) ? '' : ` at line ${text.slice(0, position).split('\n').length}`;
		throw refuse(`is not valid JSON${where}${what}`);
	}
}
