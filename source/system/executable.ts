import {accessSync, constants} from 'node:fs';
import {delimiter, resolve} from 'node:path';
import {attempt, tryStat} from './files.js';

function isExecutable(path: string): boolean {
	return Boolean(tryStat(path)?.isFile() && attempt(() => accessSync(path, constants.X_OK) ?? true));
}

/** Every place on PATH that has the program, in order; a name with a slash is taken as a path. */
export function findExecutables(name: string): string[] {
	const folders = name.includes('/') ? ['.'] : (process.env.PATH ?? '').split(delimiter).filter(Boolean);
	return folders.map(folder => resolve(folder, name)).filter(isExecutable);
}

export const findExecutable = (name: string) => findExecutables(name)[0];
