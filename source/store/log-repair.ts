import {closeSync, fdatasyncSync, openSync, readFileSync, writeSync} from 'node:fs';
import {parseLogLine} from './log-lines.js';

/**
 * Overwrites the damage on some lines with spaces, and gives each record that shared such a line its own. No byte
 * moves, so a hook may append at the same time.
 */
export function blankDamage(path: string, numbers: readonly number[]): void {
	const file = openSync(path, 'r+');
	let offset = 0;
	try {
		// Latin-1 has a character for each byte, whatever the damage is.
		for (const [index, line] of readFileSync(path, 'latin1').split('\n').entries()) {
			if (numbers.includes(index + 1) && parseLogLine(line).damaged) {
				const pieces = line
					.split(/(?=\{"v":)/)
					.map(piece => (parseLogLine(piece).damaged ? `${' '.repeat(piece.length - 1)}\n` : piece));
				writeSync(file, pieces.join(''), offset, 'latin1');
			}
			offset += line.length + 1;
		}
		fdatasyncSync(file);
	} finally {
		closeSync(file);
	}
}
