// Whether the user is at one of Forkline's screens. It is kept only for `notifyCommand`.
import {join} from 'node:path';
import {attempt, remove, tryStat, writeWhole} from '../../system/files.js';
import {stateHome} from '../../system/home.js';

const path = () => join(stateHome(), 'last-key');

let notedAt: number | undefined;

export function noteKey(): void {
	if (notedAt === undefined) process.on('exit', () => attempt(() => remove(path())));
	if (Math.abs(Date.now() - (notedAt ?? 0)) < 5000) return;
	notedAt = Date.now();
	attempt(() => writeWhole(path(), ''));
}

export const readLastKey = () => tryStat(path())?.mtimeMs ?? 0;
