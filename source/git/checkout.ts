// Finds a folder's repository, worktrees and branch. Git's files are read where they are plain, and git is asked where they are not.
import {realpathSync} from 'node:fs';
import {basename, dirname, join, resolve} from 'node:path';
import {attempt, listFolder, readText, tryStat} from '../system/files.js';
import {type GitArguments, runInGitFolder} from './git.js';
import {readOperation} from './operation.js';

export const isGitFolder = (folder: string) => ['HEAD', 'objects', 'refs'].every(name => tryStat(join(folder, name)));

const answers = new Map<string, {basis: string; answer?: string}>();

/** Git is asked again only when `basis`, the text of the files that its answer rests on, has changed. */
function askOnce(gitFolder: string, basis: string, args: GitArguments): string | undefined {
	const key = `${args[0]} ${gitFolder}`;
	const known = answers.get(key);
	if (known?.basis === basis) return known.answer;
	const result = runInGitFolder(gitFolder, args);
	const answer = result.ok ? result.value.replace(/\n$/, '') : undefined;
	answers.set(key, {basis, answer});
	return answer;
}

/** The checkout that the `core.worktree` setting names, as it does for a submodule. */
function findConfiguredCheckout(gitFolder: string): string | undefined {
	const settings = ['config', 'config.worktree'].map(name => readText(join(gitFolder, name))).join('\n');
	if (!/\bworktree\s*=/i.test(settings)) return undefined;
	const path = askOnce(gitFolder, settings, ['config', '--get', 'core.worktree']);
	return path && attempt(() => realpathSync(resolve(gitFolder, path)));
}

function readHead(gitFolder: string): string | undefined {
	const named = /^ref: (.+)$/m.exec(readText(join(gitFolder, 'HEAD')) ?? '')?.[1];
	// A repository that keeps its references in a reftable has this placeholder in HEAD.
	if (named !== 'refs/heads/.invalid') return named;
	const tables = readText(join(gitFolder, 'reftable', 'tables.list')) ?? '';
	return askOnce(gitFolder, tables, ['symbolic-ref', '--quiet', 'HEAD']);
}

/** The branch that HEAD names; during a rebase or a bisect, the one that it began on. */
export function readHeadBranch(gitFolder: string): string | undefined {
	return /^refs\/heads\/(.+)$/.exec(readHead(gitFolder) ?? '')?.[1] ?? readOperation(gitFolder)?.branch;
}

type Checkout = {
	/** The top folder of this worktree. */
	top: string;
	/** The top folder of the repository's main checkout. Where git records none, the shared git folder stands in. */
	main: string;
	gitFolder: string;
	/** The git folder that all worktrees of the repository share. */
	shared: string;
};

/** The git folder that a `.git` file names. */
function readPointer(top: string): string | undefined {
	const pointer = /^gitdir: (.+?)\r?$/m.exec(readText(join(top, '.git')) ?? '')?.[1];
	return pointer && resolve(top, pointer);
}

const followLinks = (path: string) => attempt(() => realpathSync(path));

/** Whether a folder's own `.git` is, or names, this git folder. */
export const isCheckoutOf = (top: string, shared: string) =>
	followLinks(readPointer(top) ?? join(top, '.git')) === shared;

function findMainCheckout(shared: string): string {
	const around = dirname(shared);
	// The second case is a folder that holds a bare repository, such as `.bare`, and a `.git` file that names it.
	if (basename(shared) === '.git' || isCheckoutOf(around, shared)) return around;
	return findConfiguredCheckout(shared) ?? shared;
}

function readCheckoutAt(top: string): Checkout | undefined {
	const entry = join(top, '.git');
	if (tryStat(join(entry, 'HEAD'))) return {top, main: top, gitFolder: entry, shared: entry};
	const gitFolder = readPointer(top);
	if (!gitFolder) return undefined;
	// A linked worktree names the git folder that it shares. A submodule names none, and is its own main checkout.
	const named = readText(join(gitFolder, 'commondir'))?.trim();
	const shared = named && followLinks(resolve(gitFolder, named));
	if (!shared) return {top, main: top, gitFolder, shared: followLinks(gitFolder) ?? gitFolder};
	return {top, main: findMainCheckout(shared), gitFolder, shared};
}

function findUpwards<Found>(start: string, look: (folder: string) => Found | undefined): Found | undefined {
	for (let folder = start; ; folder = dirname(folder)) {
		const found = look(folder);
		if (found || folder === dirname(folder)) return found;
	}
}

/** Finds the repository from its files (gitrepository-layout), since hooks and the first frame cannot wait for git. */
export const findCheckout = (cwd: string) => findUpwards(cwd, readCheckoutAt);

/** The nearest repository, from one of its worktrees or from inside its git folder, as in a bare repository. */
export function findRepository(cwd: string): Pick<Checkout, 'main' | 'shared'> | undefined {
	return findUpwards(cwd, folder => {
		const checkout = readCheckoutAt(folder);
		if (checkout || !isGitFolder(folder)) return checkout;
		return {main: findMainCheckout(folder), shared: folder};
	});
}

/** Whether git has a repository to look at from a folder, which may be a bare repository itself. */
export function isInRepository(folder: string): boolean {
	const real = followLinks(folder);
	return real !== undefined && findRepository(real) !== undefined;
}

/** The top folder of the worktree that a folder is in; outside git, the folder. */
export const findTopFolder = (cwd: string) => findCheckout(cwd)?.top ?? cwd;

/** The git folder that all worktrees of a repository share. */
export const findSharedGitFolder = (cwd: string) => findRepository(cwd)?.shared;

/** `record` is git's own folder for a linked worktree, which outlasts the worktree's `folder`. */
export type WorktreeRecord = {record: string; folder: string};

export function listWorktreeRecords(cwd: string): WorktreeRecord[] {
	const shared = findSharedGitFolder(cwd);
	if (!shared) return [];
	return listFolder(join(shared, 'worktrees')).flatMap(name => {
		const record = join(shared, 'worktrees', name);
		const pointer = readText(join(record, 'gitdir'))?.trim();
		return pointer ? [{record, folder: dirname(resolve(record, pointer))}] : [];
	});
}

/** The top folders of the linked worktrees of a main checkout. */
export const worktreeFolders = (main: string) => listWorktreeRecords(main).map(({folder}) => folder);

/** The branch that a folder is on; nothing outside git, on a detached HEAD, or if the folder is gone. */
export function readBranch(cwd: string): string | undefined {
	const checkout = tryStat(cwd) && findCheckout(cwd);
	return checkout && readHeadBranch(checkout.gitFolder);
}
