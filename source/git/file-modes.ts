// Git keeps only whether a file is executable. A copy of a private file must stay private.
import {chmodSync, lstatSync, realpathSync} from 'node:fs';
import {dirname, resolve} from 'node:path';
import {attempt} from '../system/files.js';

export type FileMode = {path: string; mode: number};

/** Those of the files, and of the folders around them, that not everyone may read. */
export function listPrivateModes(top: string, paths: string[]): FileMode[] {
	const all = new Set<string>();
	for (const path of paths) {
		for (let each = path; each !== '.' && !all.has(each); each = dirname(each)) all.add(each);
	}
	return [...all].flatMap(path => {
		const stat = attempt(() => lstatSync(resolve(top, path)));
		const isPrivate = stat && !stat.isSymbolicLink() && (stat.mode & 0o044) !== 0o044;
		return isPrivate ? [{path, mode: stat.mode & 0o777}] : [];
	});
}

/** It only takes rights from others, and follows no link. */
export function restrictModes(top: string, modes: readonly FileMode[]): void {
	for (const {path, mode} of modes) {
		const full = resolve(realpathSync(top), path);
		if (attempt(() => realpathSync(full)) === full) chmodSync(full, lstatSync(full).mode & (mode | 0o7700));
	}
}
