// What git still knows of a worktree whose folder has been deleted.
import {dirname, join} from 'node:path';
import {ForklineError} from '../errors.js';
import {listFolder, readText, tryStat} from '../system/files.js';
import {findBranchTip} from './branches.js';
import {findCheckout, listWorktreeRecords, readBranch, type WorktreeRecord} from './checkout.js';
import {runInGitFolder} from './git.js';
import {readHeadBranch} from './git-folder.js';
import {readMark} from './worktrees.js';

export type LostFolder = {
	folder: string;
	/** Null if HEAD was detached; absent if it is not known. */
	branch?: string | null;
	/** Git's record of the worktree, until that is pruned. */
	record?: string;
	/** The checkout around the folder, if that is on the folder's branch. */
	around?: string;
};

const listMissing = (root: string) => listWorktreeRecords(root).filter(({folder}) => !tryStat(join(folder, '.git')));

function findRecord(root: string, cwd: string): LostFolder | undefined {
	const missing = listMissing(root).find(({folder}) => `${cwd}/`.startsWith(`${folder}/`));
	return missing && {...missing, branch: readHeadBranch(missing.record) ?? null};
}

/** A disk that is not mounted leaves an empty folder, or none, where the worktree's neighbours would be. */
const mayBeUnmounted = (folder: string) => tryStat(folder) !== undefined || listFolder(dirname(folder)).length === 0;

/** The worktrees of a branch that were deleted by hand. It throws if one may only be out of reach. */
export function listDeletedWorktrees(root: string, branch: string): WorktreeRecord[] {
	const missing = listMissing(root).filter(({record}) => readHeadBranch(record) === branch);
	for (const {record, folder} of missing) {
		const refuse = (state: string, command: string) =>
			new ForklineError(
				'worktree-away',
				`the branch ${branch} is checked out in ${folder}, which ${state}`,
				`bring that folder back; or, if it is gone for good, run \`git worktree ${command}\` on it`,
			);
		if (tryStat(join(record, 'locked'))) throw refuse('is missing and locked', 'unlock');
		if (!readMark(record) && mayBeUnmounted(folder)) throw refuse('may be on a disk that is not mounted', 'remove');
	}
	return missing;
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
	const head = runInGitFolder(record, ['rev-parse', '--verify', '--quiet', 'HEAD']);
	if (head.ok) return head.value.trim();
	const moves = (readText(join(record, 'logs/HEAD')) ?? '').matchAll(/^\w+ (?!0+ )([0-9a-f]{40,64}) /gm);
	return [...moves].at(-1)?.[1];
}
