// Copies the ignored files that `.worktreeinclude` names into a new worktree, as Claude Code does for its own.
import {constants, lstatSync, readFileSync} from 'node:fs';
import {copyFile} from 'node:fs/promises';
import {dirname, join} from 'node:path';
import {attempt, makeFolder, remove, tryStat, writeWhole} from '../system/files.js';
import {gitLines} from './git.js';
import {findRebuiltFolder} from './loose-files.js';
import {findRecord} from './worktrees.js';

const tryLstat = (path: string) => attempt(() => lstatSync(path));

/** Git reads patterns only as UTF-8, so it gets a decoded copy, in the file `scratch`. */
async function listIncluded(source: string, scratch: string): Promise<string[]> {
	const file = join(source, '.worktreeinclude');
	if (!tryStat(file)?.isFile()) return [];
	const {decodeText} = await import('../text/decode.js');
	const patterns = decodeText(readFileSync(file));
	writeWhole(scratch, patterns);
	const listMatches = (rules: string) => gitLines(source, ['ls-files', '-z', '--others', '--ignored', rules], '\0');
	const [named, ignored] = await Promise.all([
		listMatches(`--exclude-from=${scratch}`),
		listMatches('--exclude-standard').then(paths => new Set(paths)),
	]).finally(() => remove(scratch));
	return named.filter(path => ignored.has(path) && !isStray(path, patterns));
}

/** A pattern such as `.env` is not meant for a package's own file in `node_modules`, unless that folder is named too. */
function isStray(path: string, patterns: string): boolean {
	const folder = findRebuiltFolder(path);
	if (!folder) return false;
	const rules = patterns.split('\n').filter(line => !/^[#!]/.test(line));
	return !rules.some(rule => rule.trimEnd().split('/').includes(folder));
}

/** Whether a file can be made without replacing another, and without passing through a link. */
function isFree(top: string, path: string): boolean {
	if (tryLstat(join(top, path))) return false;
	for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
		if (tryLstat(join(top, folder))?.isDirectory() === false) return false;
	}
	return true;
}

/** Returns the paths of the copies. Links are not copied, since they may lead out of the worktree. */
export async function copyIncluded(source: string, top: string): Promise<string[]> {
	const copied: string[] = [];
	for (const path of await listIncluded(source, join(findRecord(top), 'forkline-include'))) {
		if (!tryLstat(join(source, path))?.isFile() || !isFree(top, path)) continue;
		makeFolder(dirname(join(top, path)), 0o777);
		await copyFile(join(source, path), join(top, path), constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
		copied.push(path);
	}
	return copied;
}
