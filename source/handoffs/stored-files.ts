import {rmdirSync} from 'node:fs';
import {dirname} from 'node:path';
import {attempt, remove} from '../store/files.js';
import type {Handoff} from './handoff.js';

/** Deletes what Forkline wrote for a handoff. Anything that the user put beside it stays, and so does its folder. */
export function removeStoredFiles({path}: Handoff): void {
	remove(path);
	attempt(() => rmdirSync(dirname(path)));
}
