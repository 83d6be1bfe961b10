// Lists, removes and repairs worktrees, and finds what git still knows of one whose folder has been deleted.

import {dirname, join, relative, resolve} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../errors.js';
import {listFolder, readJson, readText, tryStat, writeWhole} from '../system/files.js';
import {findBranchTip} from './branches.js';
import {
	findCheckout,
	findRepository,
	isInRepository,
	listWorktreeRecords,
	readBranch,
	readHeadBranch,
	type WorktreeRecord,
	worktreeFolders,
} from './checkout.js';
import {gitLines, runInGitFolder} from './git.js';
import {changeWorktrees} from './long-commands.js';
import {readProvided} from './provided-files.js';
import {listSubmodules} from './submodules.js';

const markSchema = z.object({v: z.literal(1), base: z.optional(z.string())});

/** The mark lies in git's own record of the worktree, so one that the user makes at the same path later has none. */
export const readMark = (record: string) => readJson(join(record, 'forkline.json'), markSchema);

/** Git's own folder for a worktree, which goes when the worktree does. */
export const findRecord = (path: string) => findCheckout(path)?.gitFolder ?? path;

export function writeMark(path: string, base: string | undefined): void {
	writeWhole(join(findRecord(path), 'forkline.json'), JSON.stringify({v: 1, base}), {durable: true});
}

/** The branch that a worktree of Forkline's was made from. */
export const readBaseBranch = (path: string) => readMark(findRecord(path))?.base;

/** `other` is a linked worktree that Forkline did not make. */
type WorktreeKind = 'main' | 'ours' | 'other';

/** What kind of worktree a folder is in; nothing outside git, or if the folder is gone. */
export function readWorktreeKind(cwd: string): WorktreeKind | undefined {
	const checkout = tryStat(cwd) && findCheckout(cwd);
	if (!checkout) return undefined;
	if (checkout.top === checkout.main) return 'main';
	return readMark(checkout.gitFolder) ? 'ours' : 'other';
}

/** `ours` says that Forkline made it. */
export type Worktree = {path: string; branch: string | null; ours: boolean};

function findListedBranch(entry: string, path: string): string | null {
	// Git leaves out a branch whose reference is damaged, and one that is being rebased or bisected.
	return /^branch refs\/heads\/(.+)$/m.exec(entry)?.[1] ?? readBranch(path) ?? null;
}

/** The worktrees whose folders exist; none outside git. A bare repository is not a worktree. */
export async function listWorktrees(root: string): Promise<Worktree[]> {
	if (!isInRepository(root)) return [];
	const entries = await gitLines(root, ['worktree', 'list', '--porcelain'], '\n\n');
	return entries.flatMap((entry, index) => {
		const isMain = index === 0;
		// For a submodule, or a checkout with a separate git folder, git lists that folder in place of the checkout.
		const path = isMain ? findRepository(root)?.main : /^worktree (.+)$/m.exec(entry)?.[1];
		if (!path || /^bare$/m.test(entry) || !tryStat(join(path, '.git'))) return [];
		return [{path, branch: findListedBranch(entry, path), ours: !isMain && readMark(findRecord(path)) !== undefined}];
	});
}

/** Whether git would see new files, and all of them are copies that the worktree's branch does not ignore. */
async function hasUntrackedCopiesAlone(path: string): Promise<boolean> {
	const provided = readProvided(path).files;
	if (provided.size === 0) return false;
	const untracked = await gitLines(path, ['ls-files', '-z', '--others', '--exclude-standard'], '\0');
	return untracked.length > 0 && untracked.every(file => provided.has(file));
}

/** The branch stays. Git removes one with a submodule or an untracked copy only by force, so look for unsaved work first. */
export async function removeWorktree(root: string, path: string): Promise<void> {
	const {checkouts, gitFolders} = await listSubmodules(path);
	const hasOnlyCopies = await hasUntrackedCopiesAlone(path);
	const force = hasOnlyCopies || checkouts.length + gitFolders.length > 0 ? ['--force'] : [];
	await changeWorktrees(root, 'remove', [...force, '--', path]);
}

/** The worktrees that moved along with their checkout: those inside it, and those beside it in a folder that moved. */
export function listMovedWorktrees(root: string, oldRoot: string): {from: string; to: string}[] {
	const missing = worktreeFolders(root).filter(folder => !tryStat(folder));
	const moves = missing.map(from => ({from, to: resolve(root, relative(oldRoot, from))}));
	return moves.filter(({to}) => tryStat(join(to, '.git'))?.isFile());
}

/** Mends git's links between a repository that has moved and its worktrees. Name the ones that moved too. */
export async function repairWorktrees(root: string, moved: string[] = []): Promise<void> {
	if (isInRepository(root)) await gitLines(root, ['worktree', 'repair', ...moved]);
}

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

function findMissingWorktree(root: string, cwd: string): LostFolder | undefined {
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
	const recorded = findMissingWorktree(root, cwd);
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
