import {printable} from '../../text/printable.js';
import {graphemes, textWidth} from '../../text/width.js';

/** Gives the value of a form's field by its name. */
export type ReadValue = (field: string) => string;

/** Text to type, or one of `choices` to pick. */
export type Field = {
	name: string;
	label: string;
	value: string;
	/** An offset into `value`, always between two graphemes. */
	caret: number;
	placeholder?: string;
	choices?: readonly string[];
	/** In a form, the text goes on in the next row instead of scrolling. */
	wraps?: boolean;
	takesLineBreaks?: boolean;
	/** The key that takes the next choice from any field of the form. */
	toggleKey?: string;
	/** While this is false, the form does not show the field, and its value counts as empty. */
	appliesIf?: (value: ReadValue) => boolean;
	/** The value that the field took over from the form's last use. */
	remembered?: string;
};

export const textField = (name: string, label: string, placeholder = '', value = ''): Field => ({
	name,
	label,
	placeholder,
	value,
	caret: value.length,
});

export const wrappingField = (name: string, label: string, placeholder = ''): Field => ({
	...textField(name, label, placeholder),
	wraps: true,
});

export const multiLineField = (name: string, label: string, placeholder = ''): Field => ({
	...wrappingField(name, label, placeholder),
	takesLineBreaks: true,
});

export const choiceField = (name: string, label: string, choices: readonly string[]): Field => ({
	name,
	label,
	choices,
	value: choices[0] ?? '',
	caret: 0,
});

export const unlessBlank = (text: string) => text.trim() || undefined;

export function choose(field: Field, step: number): Field {
	const {choices = [], value} = field;
	return {...field, value: choices.at((choices.indexOf(value) + step) % choices.length) ?? value};
}

function insert(field: Field, text: string): Field {
	const {value, caret} = field;
	return {...field, value: value.slice(0, caret) + text + value.slice(caret), caret: caret + text.length};
}

export function insertText(field: Field, typed: string): Field {
	// A copied line often brings its line break along.
	return insert(field, typed.replace(/[\r\n]+$/, '').replace(/\r\n?/g, '\n'));
}

export const insertLineBreak = (field: Field) => insert(field, '\n');

/** Deletes the text between the caret and a place on either side of it. */
export function deleteTo(field: Field, place: number): Field {
	const start = Math.min(field.caret, place);
	const end = Math.max(field.caret, place);
	return {...field, value: field.value.slice(0, start) + field.value.slice(end), caret: start};
}

// These are the places that the caret can go to, or delete to.

export const lineStart = ({value, caret, takesLineBreaks}: Field) =>
	takesLineBreaks ? value.slice(0, caret).lastIndexOf('\n') + 1 : 0;

export function lineEnd({value, caret, takesLineBreaks}: Field): number {
	const lineBreak = takesLineBreaks ? value.indexOf('\n', caret) : -1;
	return lineBreak < 0 ? value.length : lineBreak;
}

/** No grapheme in real text is longer, and splitting all of a long paste would be slow. */
const longestGrapheme = 256;

export function previousCharacter({value, caret}: Field): number {
	const character = graphemes(value.slice(Math.max(0, caret - longestGrapheme), caret)).at(-1) ?? '';
	return caret - character.length;
}

export function nextCharacter({value, caret}: Field): number {
	const [character = ''] = graphemes(value.slice(caret, caret + longestGrapheme));
	return caret + character.length;
}

export function wordStart({value, caret}: Field): number {
	const before = value.slice(0, caret).trimEnd();
	return Math.max(before.lastIndexOf(' '), before.lastIndexOf('\n')) + 1;
}

export function wordEnd({value, caret}: Field): number {
	const [word = ''] = /^[ \n]*[^ \n]*/.exec(value.slice(caret)) ?? [];
	return caret + word.length;
}

/** A piece of the field's value, without the line break that ends it. `start` is its offset there. */
type FieldRow = {start: number; text: string};

const measure = (text: string) => textWidth(printable(text));

/** Breaks after a space where it can. A row may be one column wider than `columns`, if it ends in a space. */
function breakLine(line: FieldRow, columns: number): FieldRow[] {
	const rows: FieldRow[] = [];
	let {start} = line;
	let text = '';
	let used = 0;
	for (const character of graphemes(line.text)) {
		const width = measure(character);
		const room = character === ' ' ? columns + 1 : columns;
		while (text !== '' && used + width > room) {
			const length = text.lastIndexOf(' ') + 1 || text.length;
			rows.push({start, text: text.slice(0, length)});
			start += length;
			text = text.slice(length);
			used = measure(text);
		}
		text += character;
		used += width;
	}
	// The caret needs a place after the last character.
	if (used > columns) return [...rows, {start, text}, {start: start + text.length, text: ''}];
	return [...rows, {start, text}];
}

/** Of a long paste, only this many characters on each side of the caret are laid out, which is more than is ever shown. */
const reach = 4000;

/** The rows around the caret, none wider than `columns`, and which of them has the caret. */
export function layOutField({value, caret, takesLineBreaks}: Field, columns: number) {
	// The stretch moves in whole steps, so that the rows stay as they are while the caret moves.
	let start = Math.max(0, Math.floor(caret / reach) - 1) * reach;
	const stretch = value.slice(start, start + 3 * reach);
	const rows: FieldRow[] = [];
	for (const text of takesLineBreaks ? stretch.split('\n') : [stretch]) {
		rows.push(...breakLine({start, text}, columns - 1));
		start += text.length + 1;
	}
	return {rows, caretRow: rows.findLastIndex(row => row.start <= caret)};
}

/** The place straight above (-1) or below (1) the caret; nothing, if the field has no row there. */
export function findCaretInNextRow(field: Field, columns: number, step: number): number | undefined {
	const {rows, caretRow} = layOutField(field, columns);
	const from = rows[caretRow];
	const to = rows[caretRow + step];
	if (!from || !to) return undefined;
	const characters = graphemes(to.text);
	// The end of a row that wraps is the start of the next one.
	if (rows[caretRow + step + 1]?.start === to.start + to.text.length) characters.pop();
	let room = measure(field.value.slice(from.start, field.caret));
	let place = to.start;
	for (const character of characters) {
		room -= measure(character);
		if (room < 0) break;
		place += character.length;
	}
	return place;
}
