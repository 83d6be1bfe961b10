import {accessSync, constants} from 'node:fs';
import {delimiter, resolve} from 'node:path';
import {tryStat} from './files.js';

function isExecutable(path: string): boolean {
	if (!tryStat(path)?.isFile()) return false;
	try {
		accessSync(path, constants.X_OK);
		return true;
	} catch {
		return false;
	}
}

/** Every place on PATH that has the program, in order; a name with a slash is taken as a path. */
export function findExecutables(name: string): string[] {
	const folders = name.includes('/') ? ['.'] : (process.env.PATH ?? '').split(delimiter).filter(Boolean);
	return folders.map(folder => resolve(folder, name)).filter(isExecutable);
}

export const findExecutable = (name: string) => findExecutables(name)[0];
