import {readFileSync} from 'node:fs';
import {stripVTControlCharacters} from 'node:util';
import {decodeText} from '../text/decode.js';
import {attempt, readRange, tryStat} from './files.js';

const endBytes = 2 * 1024 * 1024;

/** Stands where the middle of a long text was left out. */
export const cutMark = '\n[… cut by Forkline …]\n';

/** A file's text; of a long file, 2 MiB from each end, cut between lines. Nothing if it is not a file. */
export function readEnds(path: string): string | undefined {
	const stat = tryStat(path);
	if (!stat?.isFile()) return undefined;
	if (stat.size <= 2 * endBytes) return decodeText(readFileSync(path));
	const start = readRange(path, 0, endBytes).toString();
	const end = readRange(path, stat.size - endBytes, stat.size).toString();
	const firstLines = start.slice(0, start.lastIndexOf('\n') + 1);
	const lastLines = end.includes('\n') ? end.slice(end.indexOf('\n') + 1) : '';
	return firstLines + cutMark + lastLines;
}

const longestOutputEnd = 8192;

/** The last lines of a program's output, from the file that it prints to. Of a progress bar, only its last state is kept. */
export function readOutputEnd(path: string, amount: number): string[] {
	const size = tryStat(path)?.size ?? 0;
	const text = attempt(() => readRange(path, Math.max(0, size - longestOutputEnd), size).toString()) ?? '';
	const lines = stripVTControlCharacters(text).split('\n');
	const lastStates = lines.map(line => line.trimEnd().replace(/^.*\r/s, ''));
	return lastStates.filter(Boolean).slice(-amount);
}
