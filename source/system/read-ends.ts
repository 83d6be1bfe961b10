import {readFileSync} from 'node:fs';
import {decodeText} from '../text/decode.js';
import {readRange, tryStat} from './files.js';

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
