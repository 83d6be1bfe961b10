import {cpSync, lstatSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../errors.js';
import {readJson, remove, tryStat, writeWhole} from '../system/files.js';
import {slug, unusedName} from '../text/slug.js';
import {branchExists, findRemoteTip, headCommit, isValidBranchName} from './branches.js';
import {changeWorktrees} from './change.js';
import {findCheckout, isInRepository, readBranch} from './checkout.js';
import {gitLines} from './git.js';
import {type ChangedFile, readStatus} from './status.js';

const markSchema = z.object({v: z.literal(1), base: z.optional(z.string())});

/** The mark lies in git's own record of the worktree, so one that the user makes at the same path later has none. */
const findMarkPath = (path: string) => join(findCheckout(path)?.gitFolder ?? path, 'forkline.json');

const readMark = (path: string) => readJson(findMarkPath(path), markSchema);

/** The branch that a worktree of Forkline's was made from. */
export const readBaseBranch = (path: string) => readMark(path)?.base;

/** `ours` says that Forkline made it. */
export type Worktree = {path: string; branch: string | null; ours: boolean};

function findListedBranch(entry: string, path: string): string | null {
	if (/^(detached|bare)$/m.test(entry)) return null;
	// Git leaves out a branch whose reference is damaged, but the worktree's HEAD still names it.
	return /^branch refs\/heads\/(.+)$/m.exec(entry)?.[1] ?? readBranch(path) ?? null;
}

/** The worktrees whose folders exist; none outside git. */
export async function listWorktrees(root: string): Promise<Worktree[]> {
	if (!isInRepository(root)) return [];
	const entries = await gitLines(root, ['worktree', 'list', '--porcelain'], '\n\n');
	return entries.flatMap(entry => {
		const path = /^worktree (.+)$/m.exec(entry)?.[1];
		if (!path || !tryStat(path)) return [];
		const isLinked = path !== root && findCheckout(path)?.top === path;
		return [{path, branch: findListedBranch(entry, path), ours: isLinked && readMark(path) !== undefined}];
	});
}

/** Copies, so that the source's files and index stay as they are. */
function copyChanges(dirty: ChangedFile[], from: string, to: string): void {
	for (const {path} of dirty) remove(join(to, path));
	for (const {path} of dirty) {
		const isDeleted = !lstatSync(join(from, path), {throwIfNoEntry: false});
		if (!isDeleted) cpSync(join(from, path), join(to, path), {recursive: true, verbatimSymlinks: true});
	}
}

async function requireCommit(cwd: string) {
	const checkout = findCheckout(cwd);
	const head = checkout && (await headCommit(checkout.top));
	if (checkout && head) return {...checkout, head};
	throw new ForklineError(
		'no-commits',
		'a worktree needs git, and a repository with a commit',
		'commit first, or leave out the worktree',
	);
}

function chooseFolder(main: string, branch: string): string {
	const wanted = join(`${main}.worktrees`, slug(branch) || 'branch');
	return unusedName(wanted, path => tryStat(path) !== undefined);
}

/**
 * The worktree of a branch: the one that it has, or a new one beside the main checkout, on a new branch if need be.
 * A new branch starts at `from`, or else at HEAD.
 */
export async function ensureWorktree(
	cwd: string,
	branch: string,
	withChanges = false,
	from?: string,
): Promise<{path: string; madeBranch: boolean}> {
	const {top, main, head} = await requireCommit(cwd);
	if (!(await isValidBranchName(top, branch))) {
		throw new ForklineError(
			'bad-branch',
			`"${branch}" is not a name that git allows for a branch`,
			'name it like `feature/refunds`',
		);
	}
	const isNew = !(await branchExists(top, branch));
	if (withChanges && !isNew) {
		throw new ForklineError(
			'branch-exists',
			`the branch ${branch} exists, and changes could overwrite its files`,
			'name a new branch',
		);
	}
	const existing = (await listWorktrees(main)).find(worktree => worktree.branch === branch);
	if (existing) return {path: existing.path, madeBranch: isNew};

	// The status is read first, so that a failure leaves no half-made worktree.
	const source = await readStatus(top);
	const path = chooseFolder(main, branch);
	const followsRemote = !withChanges && (await findRemoteTip(top, branch)) !== undefined;
	const start = followsRemote ? `origin/${branch}` : (from ?? head);
	await changeWorktrees(top, 'add', isNew ? ['-b', branch, '--', path, start] : ['--', path, branch]);
	writeWhole(findMarkPath(path), JSON.stringify({v: 1, base: source.branch ?? undefined}), {durable: true});
	if (withChanges) copyChanges(source.dirty, top, path);
	return {path, madeBranch: isNew && !followsRemote};
}

/** Never forced, and the branch stays. */
export const removeWorktree = (root: string, path: string) => changeWorktrees(root, 'remove', ['--', path]);

/** Mends git's links between a repository that has moved and its worktrees. */
export async function repairWorktrees(root: string): Promise<void> {
	if (isInRepository(root)) await gitLines(root, ['worktree', 'repair']);
}
