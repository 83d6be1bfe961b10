// What a merge would do to a checkout.
import {lstatSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {attempt} from '../system/files.js';
import {gitLines} from './git.js';
import {readIndex} from './index-entries.js';

/** `status` is git's letter: A for added, D for deleted, M for modified, or T for another type of file. */
export type MergedFile = {status: string; path: string};

export async function listMergedFiles(top: string, from: string, tree: string): Promise<MergedFile[]> {
	const fields = await gitLines(top, ['diff-tree', '-r', '-z', '--name-status', from, tree, '--'], '\0');
	return fields.flatMap((status, index) => (index % 2 === 0 ? [{status, path: fields[index + 1] ?? ''}] : []));
}

/** What stands where a new file is to go: anything at its path, or a file or link in the place of one of its folders. */
function findObstacle(top: string, path: string): string | undefined {
	const tryLstat = (each: string) => attempt(() => lstatSync(join(top, each)));
	let obstacle = tryLstat(path) ? path : undefined;
	for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
		if (tryLstat(folder)?.isDirectory() === false) obstacle = folder;
	}
	return obstacle;
}

/** The untracked and ignored files that a merge would replace. Git itself overwrites the ignored ones without a word. */
export async function listFilesInTheWay(top: string, files: MergedFile[]): Promise<string[]> {
	const tracked = new Set((await readIndex(top)).map(({path}) => path));
	const added = files.filter(({status, path}) => status !== 'D' && !tracked.has(path));
	const obstacles = new Set(added.flatMap(({path}) => findObstacle(top, path) ?? []));
	const untracked: string[][] = [];
	// Some disks do not tell the cases apart.
	for (const obstacle of obstacles)
		untracked.push(await gitLines(top, ['ls-files', '-z', '--others', '--', `:(literal,icase)${obstacle}`], '\0'));
	return untracked.flat();
}
