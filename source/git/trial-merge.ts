// Tries a merge in a scratch index and folder, so that no checkout, index or reference changes.
import {mkdirSync, mkdtempSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {remove} from '../system/files.js';
import {askGit, type GitArguments, gitFailed, runGit, splitLines} from './git.js';
import {findRecord} from './worktrees.js';

/** The tree that the merge would give, or the files that conflict. */
export type Trial = {tree: string; conflicts?: undefined} | {tree?: undefined; conflicts: string[]};

/** Each of these would tie the scratch index to the real checkout. */
const settings = [
	'core.fsmonitor=',
	'core.hooksPath=/dev/null',
	'core.sparseCheckout=false',
	'core.splitIndex=false',
	'submodule.recurse=false',
];

/** None if the two commits share no history. */
export async function listMergeBases(top: string, one: string, other: string): Promise<string[]> {
	return splitLines((await askGit(top, ['merge-base', '--all', one, other])) ?? '');
}

/** `git merge-tree` can do this only from git 2.38 on. */
export async function tryMerge(top: string, into: string, tip: string): Promise<Trial> {
	const bases = await listMergeBases(top, into, tip);
	const scratch = mkdtempSync(join(tmpdir(), 'forkline-merge-'));
	const files = join(scratch, 'files');
	const index = join(scratch, 'index');
	const env = {GIT_DIR: findRecord(top), GIT_WORK_TREE: files, GIT_INDEX_FILE: index, GIT_LFS_SKIP_SMUDGE: '1'};
	const runInScratch = (args: GitArguments) => runGit(files, args, {env, settings});

	async function readInScratch(args: GitArguments): Promise<string> {
		const result = await runInScratch(args);
		if (!result.ok) throw gitFailed(args[0], top, result);
		return result.value;
	}

	try {
		mkdirSync(files);
		await readInScratch(['read-tree', into]);
		const merge = await runInScratch(['merge-recursive', ...bases, '--', into, tip]);
		if (merge.ok) return {tree: (await readInScratch(['write-tree'])).trim()};
		const unmerged = splitLines(await readInScratch(['ls-files', '-z', '--unmerged']), '\0');
		if (unmerged.length === 0) throw gitFailed('merge', top, {reason: `${merge.stdout}\n${merge.reason}`});
		return {conflicts: [...new Set(unmerged.map(entry => entry.slice(entry.indexOf('\t') + 1)))]};
	} finally {
		remove(scratch);
	}
}
