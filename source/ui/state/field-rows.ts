// How a wrapping field's text is cut into rows. The keys and the drawing both go by this.
import {printable} from '../../text/printable.js';
import {graphemes, textWidth} from '../../text/width.js';
import type {Field} from './field.js';

/** A piece of the field's value, without the line break that ends it. `start` is its offset there. */
export type FieldRow = {start: number; text: string};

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
export function findPlaceInNextRow(field: Field, columns: number, step: number): number | undefined {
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
