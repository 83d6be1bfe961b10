import {realpathSync} from 'node:fs';
import {basename, dirname, join, resolve} from 'node:path';
import {attempt, listFolder, readText, tryStat} from '../system/files.js';
import {readOperation} from './operation.js';

export type Checkout = {
	/** The top folder of this worktree. */
	top: string;
	/** The top folder of the repository's main checkout. */
	main: string;
	gitFolder: string;
};

function readCheckoutAt(top: string): Checkout | undefined {
	const entry = join(top, '.git');
	if (tryStat(join(entry, 'HEAD'))) return {top, main: top, gitFolder: entry};
	const pointer = /^gitdir: (.+?)\r?$/m.exec(readText(entry) ?? '')?.[1];
	if (!pointer) return undefined;
	const gitFolder = resolve(top, pointer);
	// A linked worktree names the git folder that it shares. A submodule names none, and is its own main checkout.
	const shared = readText(join(gitFolder, 'commondir'))?.trim();
	const common = shared && attempt(() => realpathSync(resolve(gitFolder, shared)));
	if (!common) return {top, main: top, gitFolder};
	// The worktrees of a bare repository have no main checkout; the repository stands in.
	return {top, main: basename(common) === '.git' ? dirname(common) : common, gitFolder};
}

/** Finds the repository from its files (gitrepository-layout), since hooks and the first frame cannot wait for git. */
export function findCheckout(cwd: string): Checkout | undefined {
	for (let folder = cwd; ; folder = dirname(folder)) {
		const checkout = readCheckoutAt(folder);
		if (checkout || folder === dirname(folder)) return checkout;
	}
}

/** Whether git has a repository to look at from a folder, which may be a bare repository itself. */
export function isInRepository(folder: string): boolean {
	const real = attempt(() => realpathSync(folder));
	if (!real) return false;
	return findCheckout(real) !== undefined || ['HEAD', 'objects', 'refs'].every(name => tryStat(join(real, name)));
}

/** The top folder of the worktree that a folder is in; outside git, the folder. */
export const findTopFolder = (cwd: string) => findCheckout(cwd)?.top ?? cwd;

/** The top folders of the linked worktrees of a main checkout. */
export function worktreeFolders(main: string): string[] {
	const records = join(main, '.git', 'worktrees');
	const entries = listFolder(records).flatMap(name => readText(join(records, name, 'gitdir'))?.trim() ?? []);
	return entries.map(dirname);
}

/** The git folder that all worktrees of a repository share. */
export function findSharedGitFolder(cwd: string): string | undefined {
	const gitFolder = findCheckout(cwd)?.gitFolder;
	if (!gitFolder) return tryStat(join(cwd, 'objects')) && cwd;
	return resolve(gitFolder, readText(join(gitFolder, 'commondir'))?.trim() ?? '.');
}

/** The branch that HEAD names; during a rebase or a bisect, the one that it began on. */
export function readHeadBranch(gitFolder: string): string | undefined {
	const head = readText(join(gitFolder, 'HEAD'));
	// A repository that keeps its references in a reftable has this placeholder in HEAD.
	return /^ref: refs\/heads\/(?!\.invalid)(.+)$/m.exec(head ?? '')?.[1] ?? readOperation(gitFolder)?.branch;
}

/** The branch that a folder is on; nothing outside git, on a detached HEAD, or if the folder is gone. */
export function readBranch(cwd: string): string | undefined {
	const checkout = tryStat(cwd) && findCheckout(cwd);
	return checkout && readHeadBranch(checkout.gitFolder);
}
