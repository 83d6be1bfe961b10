// What git still knows of a worktree whose folder has been deleted.
import {dirname, join, resolve} from 'node:path';
import {listFolder, readText, tryStat} from '../system/files.js';
import {findBranchTip} from './branches.js';
import {findCheckout, findSharedGitFolder, readBranch, readHeadBranch} from './checkout.js';

export type LostFolder = {
	folder: string;
	/** Null if HEAD was detached; absent if it is not known. */
	branch?: string | null;
	/** Git's record of the worktree, until that is pruned. */
	record?: string;
	/** The checkout around the folder, if that is on the folder's branch. */
	around?: string;
};

function findRecord(root: string, cwd: string): LostFolder | undefined {
	const shared = findSharedGitFolder(root);
	if (!shared) return undefined;
	for (const name of listFolder(join(shared, 'worktrees'))) {
		const record = join(shared, 'worktrees', name);
		const pointer = readText(join(record, 'gitdir'))?.trim();
		if (!pointer) continue;
		const entry = resolve(record, pointer);
		const folder = dirname(entry);
		const holdsCwd = `${cwd}/`.startsWith(`${folder}/`);
		if (holdsCwd && !tryStat(entry)) return {folder, record, branch: readHeadBranch(record) ?? null};
	}
	return undefined;
}

/** Nothing while the folder is there. `lastBranch` is the one that it was last seen on, for when git has no record. */
export function findLostFolder(root: string, cwd: string, lastBranch?: string): LostFolder | undefined {
	const recorded = findRecord(root, cwd);
	if (recorded || tryStat(cwd)) return recorded;
	const top = findCheckout(cwd)?.top;
	const isOnSameBranch = top !== undefined && lastBranch !== undefined && readBranch(top) === lastBranch;
	return {folder: cwd, branch: lastBranch, around: isOnSameBranch ? top : undefined};
}

/** The tip of its branch; else the last commit in the worktree's own reflog. */
export async function findLostCommit(root: string, {branch, record}: LostFolder): Promise<string | undefined> {
	const tip = branch ? await findBranchTip(root, branch) : undefined;
	if (tip || !record) return tip;
	const detachedAt = /^[0-9a-f]{40,64}$/m.exec(readText(join(record, 'HEAD')) ?? '')?.[0];
	const moves = (readText(join(record, 'logs/HEAD')) ?? '').matchAll(/^\w+ (?!0+ )([0-9a-f]{40,64}) /gm);
	return detachedAt ?? [...moves].at(-1)?.[1];
}
