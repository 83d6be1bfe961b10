import {join} from 'node:path';
import {tryStat} from '../system/files.js';
import {gitLines} from './git.js';
import {fingerprintFile, readStatus} from './snapshot.js';

async function treeOf(folder: string, commit: string): Promise<Map<string, string>> {
	const entries = (await gitLines(folder, ['ls-tree', '-r', '-z', '--full-tree', commit], '\0')) ?? [];
	return new Map(entries.map(entry => [entry.slice(entry.indexOf('\t') + 1), entry.split(/\s/)[2] ?? '']));
}

export const contentsOfBranch = (folder: string, branch: string) => treeOf(folder, `refs/heads/${branch}`);

/** Git's id for each file's content in a worktree. Committing changes none of them. */
export async function contentsOfWorktree(top: string): Promise<Map<string, string>> {
	const contents = await treeOf(top, 'HEAD');
	const dirty = (await readStatus(top)).dirty.map(({path}) => path);
	const files = dirty.filter(path => tryStat(join(top, path))?.isFile());
	for (const path of dirty) contents.delete(path);
	for (let start = 0; start < files.length; start += 200) {
		const batch = files.slice(start, start + 200);
		const ids = await gitLines(top, ['hash-object', '--', ...batch]);
		for (const [index, path] of batch.entries()) contents.set(path, ids?.[index] ?? fingerprintFile(join(top, path)));
	}
	return contents;
}
