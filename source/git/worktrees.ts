import {cpSync, lstatSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../errors.js';
import {readJson, remove, tryStat, writeWhole} from '../system/files.js';
import {slug, unusedName} from '../text/slug.js';
import {branchExists, resolveCommit} from './branches.js';
import {findCheckout} from './checkout.js';
import {gitIn, gitLines} from './git.js';
import {readStatus} from './snapshot.js';

const markSchema = z.object({v: z.literal(1), base: z.optional(z.string())});

/** The mark lies in git's own record of the worktree, so one that the user makes at the same path later has none. */
const markPath = (path: string) => join(findCheckout(path)?.gitFolder ?? path, 'forkline.json');

/** The branch that a worktree of Forkline's was made from. */
export const readBaseBranch = (path: string) => readJson(markPath(path), markSchema)?.base;

export type Worktree = {path: string; branch: string | null; ours: boolean};

export async function listWorktrees(root: string): Promise<Worktree[]> {
	const entries = (await gitLines(root, ['worktree', 'list', '--porcelain'], '\n\n')) ?? [];
	return entries.flatMap(entry => {
		const path = /^worktree (.+)$/m.exec(entry)?.[1];
		if (!path || !tryStat(path)) return [];
		const ours =
			findCheckout(path)?.top === path && path !== root && readJson(markPath(path), markSchema) !== undefined;
		return [{path, branch: /^branch refs\/heads\/(.+)$/m.exec(entry)?.[1] ?? null, ours}];
	});
}

async function git(folder: string, args: string[]): Promise<void> {
	await gitIn(folder)
		.raw(args)
		.catch(error => {
			throw new ForklineError(
				'git-failed',
				`git ${args.slice(0, 2).join(' ')} failed: ${String(error.message).trim()}`,
				'mend that, then try again',
			);
		});
}

/** Copies, so that the source's files and index stay as they are. */
async function copyChanges(from: string, to: string): Promise<void> {
	const {dirty} = await readStatus(from);
	for (const {path} of dirty) remove(join(to, path));
	for (const {path} of dirty) {
		if (lstatSync(join(from, path), {throwIfNoEntry: false}))
			cpSync(join(from, path), join(to, path), {recursive: true, verbatimSymlinks: true});
	}
}

/** The worktree of a branch: the one that it has, or a new one beside the main checkout, on a new branch if need be. */
export async function ensureWorktree(
	cwd: string,
	branch: string,
	withChanges = false,
): Promise<{path: string; madeBranch: boolean}> {
	const checkout = findCheckout(cwd);
	const head = checkout && (await resolveCommit(checkout.top, 'HEAD'));
	if (!checkout || !head)
		throw new ForklineError(
			'no-commits',
			'a worktree needs git, and a repository with a commit',
			'commit first, or leave out the worktree',
		);
	const {top, main} = checkout;
	if (branch.startsWith('-') || (await gitLines(top, ['check-ref-format', '--branch', branch]))?.[0] !== branch) {
		throw new ForklineError(
			'bad-branch',
			`"${branch}" is not a name that git allows for a branch`,
			'name it like `feature/refunds`',
		);
	}
	const madeBranch = !(await branchExists(top, branch));
	if (withChanges && !madeBranch)
		throw new ForklineError(
			'branch-exists',
			`the branch ${branch} exists, and changes could overwrite its files`,
			'name a new branch',
		);
	const existing = (await listWorktrees(main)).find(worktree => worktree.branch === branch);
	if (existing) return {path: existing.path, madeBranch};
	const path = unusedName(join(`${main}.worktrees`, slug(branch) || 'branch'), taken => tryStat(taken) !== undefined);
	const remote =
		!withChanges && (await resolveCommit(top, `refs/remotes/origin/${branch}`)) ? `origin/${branch}` : undefined;
	await git(top, [
		'worktree',
		'add',
		...(madeBranch ? ['-b', branch, '--', path, remote ?? head] : ['--', path, branch]),
	]);
	writeWhole(markPath(path), JSON.stringify({v: 1, base: (await readStatus(top)).branch ?? undefined}), {
		durable: true,
	});
	if (withChanges) await copyChanges(top, path);
	return {path, madeBranch: madeBranch && !remote};
}

/** Ignored files may be work too, such as a `.env`. These are the ones that a build makes again. */
const rebuilt =
	/(^|\/)(node_modules|dist|build|target|coverage|\.next|\.venv|__pycache__|\.\w*_?cache)\/$|(\.pyc|\.tsbuildinfo|\.DS_Store)$/;

/** What removing a worktree would lose, if anything. What git cannot vouch for counts as work. */
export async function findUnsavedWork(root: string, path: string): Promise<string | undefined> {
	const entries = await gitLines(
		path,
		[
			'status',
			'--porcelain',
			'-z',
			'--no-renames',
			'--untracked-files=normal',
			'--ignored=matching',
			'--ignore-submodules=none',
		],
		'\0',
	);
	const unsaved = entries
		?.filter(entry => !(entry.startsWith('!!') && rebuilt.test(entry.slice(3))))
		.map(entry => entry.slice(3));
	if (unsaved?.length !== 0) return `unsaved work: ${unsaved?.slice(0, 5).join(', ') ?? 'git cannot read it'}`;
	const base = readBaseBranch(path);
	const targets = await Promise.all([
		resolveCommit(root, 'HEAD'),
		base && resolveCommit(root, `refs/heads/${base}`),
		resolveCommit(root, 'refs/remotes/origin/HEAD'),
	]);
	const unmerged = await gitLines(path, [
		'log',
		'--format=%h %s',
		'--no-show-signature',
		'HEAD',
		...targets.flatMap(tip => (tip ? `^${tip}` : [])),
		'--',
	]);
	return unmerged?.length === 0
		? undefined
		: `unmerged work: ${unmerged?.slice(0, 3).join('; ') ?? 'git cannot read its history'}`;
}

/** Never forced, and the branch stays. */
export const removeWorktree = (root: string, path: string) => git(root, ['worktree', 'remove', '--', path]);
