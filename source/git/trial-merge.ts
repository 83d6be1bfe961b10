// Tries a merge so that no checkout, index or reference changes. None of the user's merge drivers is run.
import {mkdirSync, mkdtempSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {remove} from '../system/files.js';
import {askGit, type GitArguments, gitFailed, runGit, splitLines} from './git.js';
import {findRecord} from './worktrees.js';

export type Trial = {
	/** What the merge gives, with any conflicts marked. An old git gives none after a conflict. */
	tree?: string;
	conflicts: string[];
	/** Whether `git merge`, in the checkout where the trial was made, would do just the same. */
	isExact: boolean;
};

/** None if the two commits share no history. */
export async function listMergeBases(top: string, one: string, other: string): Promise<string[]> {
	return splitLines((await askGit(top, ['merge-base', '--all', one, other])) ?? '');
}

/** The settings by which `git merge` may resolve what a trial cannot. */
const mergeSettings = [
	'branch\\..*\\.mergeoptions',
	'pull\\.twohead',
	'rerere\\.autoupdate',
	'merge\\.(.*\\.driver|renormalize|renames|renamelimit|directoryrenames)',
	'diff\\.(algorithm|renames|renamelimit)',
];

/** Each of these would tie the scratch index to the real checkout. */
const scratchSettings = [
	'core.fsmonitor=',
	'core.hooksPath=/dev/null',
	'core.sparseCheckout=false',
	'core.splitIndex=false',
	'submodule.recurse=false',
];

export const parseUnmerged = (listing: string) => [
	...new Set(splitLines(listing, '\0').map(entry => entry.slice(entry.indexOf('\t') + 1))),
];

/** For a git before 2.38. It works in an empty folder, where a filter may fail; the real merge then tells. */
async function tryInScratch(top: string, into: string, tip: string, drivers: string[]): Promise<Trial> {
	const bases = await listMergeBases(top, into, tip);
	const scratch = mkdtempSync(join(tmpdir(), 'forkline-merge-'));
	const files = join(scratch, 'files');
	const index = join(scratch, 'index');
	const env = {GIT_DIR: findRecord(top), GIT_WORK_TREE: files, GIT_INDEX_FILE: index, GIT_LFS_SKIP_SMUDGE: '1'};

	async function tryGit(args: GitArguments): Promise<string | undefined> {
		const result = await runGit(files, args, {env, settings: [...scratchSettings, ...drivers]});
		return result.ok ? result.value : undefined;
	}

	try {
		mkdirSync(files);
		await tryGit(['read-tree', into]);
		const isClean = (await tryGit(['merge-recursive', ...bases, '--', into, tip])) !== undefined;
		const tree = isClean ? (await tryGit(['write-tree']))?.trim() : undefined;
		return {tree, conflicts: parseUnmerged((await tryGit(['ls-files', '-z', '--unmerged'])) ?? ''), isExact: false};
	} finally {
		remove(scratch);
	}
}

export async function tryMerge(top: string, into: string, tip: string): Promise<Trial> {
	const found = await askGit(top, ['config', '--name-only', '--get-regexp', `^(${mergeSettings.join('|')})$`]);
	const names = splitLines(found ?? '');
	// A driver may install packages or ask questions, and nobody has agreed to a merge yet.
	const settings = names.filter(name => name.endsWith('.driver')).map(name => `${name}=false`);
	const result = await runGit(top, ['merge-tree', '--write-tree', '--no-messages', '-z', into, tip], {settings});
	if (!result.ok && result.kind !== 'failed') throw gitFailed('merge-tree', top, result);
	const [, tree, unmerged = ''] = /^([0-9a-f]{40,64})\0(.*)/s.exec(result.ok ? result.value : result.stdout) ?? [];
	if (!tree) return tryInScratch(top, into, tip, settings);
	return {tree, conflicts: parseUnmerged(unmerged), isExact: names.length === 0};
}
