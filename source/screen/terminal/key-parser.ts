/** `name` is what bindings use, such as `j`, `enter` or `ctrl+c`. `text` is what the key types, if anything. */
export type Key = {name: string; text?: string};

const escapeByte = '\u001b';
const pasteStart = '\u001b[200~';
const pasteEnd = '\u001b[201~';

const controls: Record<string, string> = {
	'\r': 'enter',
	'\t': 'tab',
	'\u007f': 'backspace',
	'\b': 'backspace',
};
const byLetter: Record<string, string> = {
	A: 'up',
	B: 'down',
	C: 'right',
	D: 'left',
	H: 'home',
	F: 'end',
	Z: 'shift+tab',
	M: 'enter',
};
const byNumber: Record<string, string> = {
	1: 'home',
	7: 'home',
	4: 'end',
	8: 'end',
	3: 'delete',
	5: 'pageup',
	6: 'pagedown',
};

function plainKey(character: string): Key | undefined {
	const code = character.codePointAt(0) ?? 0;
	const name = controls[character];
	if (name) return {name};
	if (code >= 1 && code <= 26) return {name: `ctrl+${String.fromCharCode(code + 96)}`};
	if (code < 0x20 || (code >= 0x80 && code < 0xa0)) return undefined;
	return {name: character === ' ' ? 'space' : character, text: character};
}

/** The two ways in which a terminal that tells Shift+Enter from Enter sends it. */
const shiftEnter = ['13;2u', '27;2;13~'];

function sequenceKey(parameters: string, final: string): Key | undefined {
	if (/^<6[45];/.test(parameters) && final === 'M') return {name: parameters[2] === '4' ? 'wheelup' : 'wheeldown'};
	if (shiftEnter.includes(parameters + final)) return {name: 'shift+enter'};
	if (!/^[\d;]*$/.test(parameters)) return undefined;
	const [first = '', modifier] = parameters.split(';');
	const name = final === '~' ? byNumber[first] : byLetter[final];
	if (!name) return undefined;
	if (modifier === '5') return {name: `ctrl+${name}`};
	return {name: modifier === '3' ? `alt+${name}` : name};
}

/** The first key of the input and how long it is; nothing if more input is needed to tell. */
function parseFirstKey(input: string): {length: number; key?: Key} | undefined {
	const [first = '', second] = input.slice(0, 4);
	if (first !== escapeByte) return {length: first.length, key: plainKey(first)};
	if (second === undefined) return undefined;
	if (input.startsWith(pasteStart)) {
		const end = input.indexOf(pasteEnd);
		return end < 0
			? undefined
			: {length: end + pasteEnd.length, key: {name: 'paste', text: input.slice(pasteStart.length, end)}};
	}
	if (second === '[' || second === 'O') {
		const [whole = '', parameters = '', final] = /^..([ -?]*)([@-~])?/.exec(input) ?? [];
		if (final) return {length: whole.length, key: sequenceKey(parameters, final)};
		return whole.length === input.length ? undefined : {length: whole.length};
	}
	if (second === 'P' || second === ']') {
		// A terminal's late answer to a question that an attached program asked.
		const end = /\u0007|\u001b\\/.exec(input);
		return end ? {length: end.index + end[0].length} : undefined;
	}
	if (second === escapeByte) return parseAfterEscape(input.slice(1));
	// A terminal sends Alt with a key as Esc and that key, closer together than fingers can.
	return {length: 1 + second.length, key: withAlt(plainKey(second))};
}

const withAlt = (key: Key | undefined): Key | undefined => key && {name: `alt+${key.name}`};

/** Some terminals send Alt with an arrow as Esc and the arrow's sequence. Before anything else, Esc is itself. */
function parseAfterEscape(rest: string): ReturnType<typeof parseFirstKey> {
	const isUndecided = ['\u001b', '\u001b[', '\u001bO'].includes(rest);
	if (isUndecided) return undefined;
	const arrow = /^.[[O]([A-D])/.exec(rest)?.[1];
	return arrow ? {length: 4, key: withAlt(sequenceKey('', arrow))} : {length: 1, key: {name: 'escape'}};
}

const isOnlyEscapes = (input: string) => /^\u001b+$/.test(input);

/** Turns terminal input into keys, however it is cut into pieces. */
export class KeyParser {
	private pending = '';
	private pasting = false;

	push(text: string): Key[] {
		this.pending += text;
		const keys: Key[] = [];
		// A long paste arrives in many pieces, and only one that can end it is worth a look.
		if (this.pasting && !text.includes('~')) return keys;
		while (this.pending !== '') {
			const found = parseFirstKey(this.pending);
			if (!found) break;
			this.pending = this.pending.slice(found.length);
			if (found.key) keys.push(found.key);
		}
		this.pasting = this.pending.startsWith(pasteStart);
		return keys;
	}

	/** How many milliseconds of silence show that what is pending will not be completed. */
	get flushAfter(): number | undefined {
		if (this.pending === '') return undefined;
		if (this.pasting) return 2000;
		return isOnlyEscapes(this.pending) ? 30 : 500;
	}

	flush(): Key[] {
		const {pending, pasting} = this;
		this.pending = '';
		this.pasting = false;
		if (pasting) return [{name: 'paste', text: pending.slice(pasteStart.length)}];
		return isOnlyEscapes(pending) ? [...pending].map(() => ({name: 'escape'})) : [];
	}
}
