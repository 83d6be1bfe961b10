import {dirname} from 'node:path';
import {tryStat} from '../system/files.js';

/** A deleted file shows in the time of its folder. */
export function readChangeTime(path: string): number {
	const stat = tryStat(path) ?? tryStat(dirname(path));
	return stat?.mtimeMs ?? Number.POSITIVE_INFINITY;
}
