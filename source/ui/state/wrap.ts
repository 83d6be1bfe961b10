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
