import wrapAnsi from 'wrap-ansi';
import {printable} from '../../text/printable.js';
import {textWidth} from '../../text/width.js';
import type {Reader} from './state.js';

function wrapStyled(line: string, columns: number): string[] {
	return textWidth(line) <= columns
		? [line]
		: wrapAnsi(line, Math.max(2, columns), {hard: true, trim: !line.startsWith(' ')}).split('\n');
}

/** Any text, made printable and wrapped. */
export const wrap = (text: string, columns: number) => wrapStyled(printable(text), columns);

const wrapped = new WeakMap<string[], {columns: number; lines: string[]}>();

/** A reader's lines are printable already, and may be styled. They are wrapped once for each width. */
export function readerLines({lines}: Reader, columns: number): string[] {
	const known = wrapped.get(lines);
	const fitting =
		known?.columns === columns ? known : {columns, lines: lines.flatMap(line => wrapStyled(line, columns - 4))};
	wrapped.set(lines, fitting);
	return fitting.lines;
}
