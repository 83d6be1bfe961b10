import {join} from 'node:path';
import {tryStat} from '../system/files.js';
import {findBranchTip} from './branches.js';
import {fingerprintFile, identifyInnerRepository, isInnerRepository} from './file-state.js';
import {gitLines, runGit, splitLines} from './git.js';
import {readStatus} from './status.js';

/** Git's id for each file's content, by the file's path. Committing changes none of them. */
export type Contents = Map<string, string>;

/** This many paths fit on one command line. */
const batchSize = 200;

async function readCommitContents(folder: string, commit: string): Promise<Contents> {
	const contents: Contents = new Map();
	for (const entry of await gitLines(folder, ['ls-tree', '-r', '-z', '--full-tree', commit], '\0')) {
		const tab = entry.indexOf('\t');
		const [_mode, _type, id = ''] = entry.slice(0, tab).split(' ');
		contents.set(entry.slice(tab + 1), id);
	}
	return contents;
}

/** A branch that does not exist holds nothing. */
export async function readBranchContents(folder: string, branch: string): Promise<Contents> {
	const tip = await findBranchTip(folder, branch);
	return tip ? readCommitContents(folder, tip) : new Map();
}

export async function readWorktreeContents(top: string): Promise<Contents> {
	const {head, dirty} = await readStatus(top);
	const contents: Contents = head ? await readCommitContents(top, head) : new Map();
	for (const {path} of dirty) contents.delete(path);
	// A nested repository that is not added is no part of any commit, unlike a submodule.
	const submodules = dirty.filter(({path, status}) => status !== '??' && isInnerRepository(top, path));
	for (const {path} of submodules) contents.set(path, await identifyInnerRepository(join(top, path)));
	const files = dirty.map(({path}) => path).filter(path => tryStat(join(top, path))?.isFile());
	for (let start = 0; start < files.length; start += batchSize) {
		const batch = files.slice(start, start + batchSize);
		const hashed = await runGit(top, ['hash-object', '--', ...batch]);
		// One unreadable file fails its whole batch. Forkline's own fingerprints still show each change to those files.
		const ids = hashed.ok ? splitLines(hashed.value) : [];
		for (const [index, path] of batch.entries()) contents.set(path, ids[index] ?? fingerprintFile(join(top, path)));
	}
	return contents;
}
