// Changes a log in place. No byte moves, so a hook may append at the same time, and a kill spoils no other record.
import {closeSync, fdatasyncSync, openSync, readFileSync, writeSync} from 'node:fs';
import {dropSnapshots} from './log.js';
import {appendRecords, type Envelope, parseLogLine, rewrittenType} from './log-lines.js';

/** One record of a line or, with no `record`, what is left of one. */
export type Piece = {text: string; line: number; record?: Envelope & Record<string, unknown>};

/** `rewrite` returns what takes a piece's place, which is no longer than the piece; or nothing, to leave it. */
export function rewriteLog(path: string, rewrite: (piece: Piece) => string | undefined): void {
	const changes: {offset: number; text: string; isOfRecord: boolean}[] = [];
	let offset = 0;
	// Latin-1 has a character for each byte, whatever the damage is.
	for (const [index, line] of readFileSync(path, 'latin1').split('\n').entries()) {
		const whole = parseLogLine(line);
		for (const text of whole.damaged ? line.split(/(?=\{"v":)/) : [line]) {
			const [record] = (text === line ? whole : parseLogLine(text)).records;
			const changed = text.trim() === '' ? undefined : rewrite({text, line: index + 1, record});
			// A line break in place of damage gives the record after it a line of its own.
			const padded = record ? changed?.padEnd(text.length) : `${changed?.padEnd(text.length - 1)}\n`;
			if (changed !== undefined && padded !== undefined && padded !== text)
				changes.push({offset, text: padded, isOfRecord: record !== undefined});
			offset += text.length;
		}
		offset++;
	}
	dropSnapshots(path);
	if (changes.length === 0) return;
	const file = openSync(path, 'r+');
	try {
		for (const change of changes) writeSync(file, change.text, change.offset, 'latin1');
		fdatasyncSync(file);
	} finally {
		closeSync(file);
	}
	// No reader has folded what was no record.
	if (changes.some(({isOfRecord}) => isOfRecord)) appendRecords(path, [{type: rewrittenType}]);
	dropSnapshots(path);
}

export const blankDamage = (path: string, lines: readonly number[]) =>
	rewriteLog(path, ({record, line}) => (!record && lines.includes(line) ? '' : undefined));
