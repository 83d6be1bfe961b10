// Keeps a worktree's files as they are now, to compare with later. The index and the objects that this takes lie in a
// folder of their own, so the repository gains nothing.
import {lstatSync} from 'node:fs';
import {join} from 'node:path';
import {attempt, makeFolder, readText, remove, writeWhole} from '../system/files.js';
import {type FileChange, readFileChanges} from './diff.js';
import {findGitPath, gitLines, gitOutput} from './git.js';
import {copyIndex} from './pack.js';
import {outsideOwnFolder} from './status.js';

/** A folder of generated files may not be ignored yet. */
const newFiles = {most: 2000, largest: 1024 * 1024};

/** The first folder takes new objects. */
async function useObjects(top: string, folder: string, ...others: string[]) {
	const alternates = [await findGitPath(top, 'objects'), ...others].map(path => `"${path.replace(/["\\]/g, '\\$&')}"`);
	return {GIT_OBJECT_DIRECTORY: folder, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates.join(':')};
}

export const readFrozenTree = (folder: string) => readText(join(folder, 'tree'));

/** Returns the tree's id. */
export async function freezeTree(top: string, folder: string): Promise<string> {
	remove(folder);
	makeFolder(folder);
	const copy = join(folder, 'index');
	await copyIndex(top, copy);
	const options = {
		env: {...(await useObjects(top, folder)), GIT_INDEX_FILE: copy},
		settings: ['core.splitIndex=false'],
	};
	const untracked = await gitLines(
		top,
		['ls-files', '-z', '--others', '--exclude-standard', ...outsideOwnFolder],
		'\0',
	);
	const isSmall = (path: string) => (attempt(() => lstatSync(join(top, path)).size) ?? 0) <= newFiles.largest;
	const added = untracked.slice(0, newFiles.most).filter(path => !path.endsWith('/') && isSmall(path));
	await gitOutput(top, ['add', '--update'], options);
	const input = added.map(path => `${path}\0`).join('');
	await gitOutput(top, ['update-index', '--add', '--remove', '-z', '--stdin'], {...options, input});
	const tree = await gitOutput(top, ['write-tree'], options);
	remove(copy);
	writeWhole(join(folder, 'tree'), tree);
	return tree;
}

export async function compareFrozenTrees(top: string, before: string, after: string): Promise<FileChange[]> {
	const trees = [before, after].map(folder => readFrozenTree(folder) ?? '');
	return readFileChanges(top, trees, await useObjects(top, after, before));
}
