import wrapAnsi from 'wrap-ansi';
import {printable} from '../../text/printable.js';
import {textWidth} from '../../text/width.js';

export function wrapStyled(line: string, columns: number): string[] {
	return textWidth(line) <= columns
		? [line]
		: wrapAnsi(line, Math.max(2, columns), {hard: true, trim: !line.startsWith(' ')}).split('\n');
}

/** Any text, made printable and wrapped. */
export const wrap = (text: string, columns: number) => wrapStyled(printable(text), columns);

/** An error may end in some lines of another program's output. Each keeps its own line, and none may be endless. */
export const wrapError = (text: string, columns: number) =>
	text
		.split('\n')
		.flatMap(line => wrap(line, columns).slice(0, 3))
		.slice(0, 12);
