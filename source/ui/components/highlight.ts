import chalk from 'chalk';
import type {Range} from '../state/read-search.js';

const styleCode = /(\u001b\[[\d;]*m)/;
const reset = '\u001b[0m';

function paintHit(text: string, isCurrent: boolean): string {
	if (!isCurrent) return chalk.inverse(text);
	return process.env.NO_COLOR ? chalk.inverse.bold.underline(text) : chalk.black.bgYellow(text);
}

/**
 * Marks the ranges in a styled row, which starts at `start` in its line's unstyled text.
 * The range that starts at `current` stands out from the others.
 */
export function highlight(row: {text: string; start: number}, ranges: readonly Range[], current?: number): string {
	if (ranges.length === 0) return row.text;
	let painted = '';
	let styles = '';
	let offset = row.start;
	// The pieces alternate: text, style code, text.
	for (const [index, piece] of row.text.split(styleCode).entries()) {
		if (index % 2 === 1) {
			styles += piece;
			painted += piece;
			continue;
		}
		let copied = 0;
		for (const {start, end} of ranges) {
			const from = Math.max(copied, start - offset);
			const to = Math.min(piece.length, end - offset);
			if (from >= to) continue;
			painted += piece.slice(copied, from) + reset + paintHit(piece.slice(from, to), start === current) + styles;
			copied = to;
		}
		painted += piece.slice(copied);
		offset += piece.length;
	}
	return painted;
}
