import {stripVTControlCharacters} from 'node:util';
import {attempt, readRange, tryStat} from './files.js';

const longestEnd = 8192;

/** The last lines of a program's output, from the file that it prints to. Of a progress bar, only its last state is kept. */
export function readOutputEnd(path: string, amount: number): string[] {
	const size = tryStat(path)?.size ?? 0;
	const text = attempt(() => readRange(path, Math.max(0, size - longestEnd), size).toString()) ?? '';
	const lines = stripVTControlCharacters(text).split('\n');
	const lastStates = lines.map(line => line.trimEnd().replace(/^.*\r/s, ''));
	return lastStates.filter(Boolean).slice(-amount);
}
