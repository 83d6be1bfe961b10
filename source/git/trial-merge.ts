// What a merge would do, found so that no checkout, index or reference changes. None of the user's merge drivers is run.
import {lstatSync, mkdirSync, mkdtempSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {attempt, remove} from '../system/files.js';
import {askGit, type GitArguments, gitFailed, gitLines, literalPath, runGit, splitLines} from './git.js';
import {readIndex} from './index-entries.js';
import {findRecord} from './worktrees.js';

type Trial = {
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

/** A commit is looked for by this many of the branch's files, and this many commits are tried. */
const mostFiles = 100;
const mostCommits = 10;

export const readTree = (top: string, commit: string) => askGit(top, ['rev-parse', '--verify', `${commit}^{tree}`]);

/** The commits that change every one of these files, oldest first. */
async function listCommitsChanging(top: string, range: string, files: string[]): Promise<string[]> {
	const format = ['--format=%x01%H', '--name-only', '--no-renames', '--no-follow', '-z', '--reverse'];
	const entries = await gitLines(top, ['log', ...format, range, '--', ...files.map(literalPath)], '\u0001');
	const commits = entries.map(entry => entry.split('\0').filter(field => field.trim()));
	return commits.filter(([_hash, ...changed]) => changed.length >= files.length).flatMap(([hash]) => hash ?? []);
}

/** Whether merging `tip` would change nothing: in `target`, or in a commit that `target` has moved on from. */
export async function isSquashedInto(top: string, tip: string, target: string): Promise<boolean> {
	const [start] = await listMergeBases(top, target, tip);
	if (!start) return false;
	const files = await gitLines(top, ['diff-tree', '-r', '-z', '--name-only', start, tip, '--'], '\0');
	if (files.length === 0) return false;
	const squashes = await listCommitsChanging(top, `${start}..${target}`, files.slice(0, mostFiles));
	for (const commit of new Set([target, ...squashes.slice(0, mostCommits)])) {
		const {tree, conflicts} = await tryMerge(top, commit, tip);
		if (conflicts.length === 0 && tree && tree === (await readTree(top, commit))) return true;
	}
	return false;
}

/** `status` is git's letter: A for added, D for deleted, M for modified, or T for another type of file. */
export type MergedFile = {status: string; path: string};

export async function listMergedFiles(top: string, from: string, tree: string): Promise<MergedFile[]> {
	const fields = await gitLines(top, ['diff-tree', '-r', '-z', '--name-status', from, tree, '--'], '\0');
	return fields.flatMap((status, index) => (index % 2 === 0 ? [{status, path: fields[index + 1] ?? ''}] : []));
}

/** What stands where a new file is to go: anything at its path, or a file or link in the place of one of its folders. */
function findObstacle(top: string, path: string): string | undefined {
	const tryLstat = (each: string) => attempt(() => lstatSync(join(top, each)));
	let obstacle = tryLstat(path) ? path : undefined;
	for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
		if (tryLstat(folder)?.isDirectory() === false) obstacle = folder;
	}
	return obstacle;
}

/** The untracked and ignored files that a merge would replace. Git itself overwrites the ignored ones without a word. */
export async function listFilesInTheWay(top: string, files: MergedFile[]): Promise<string[]> {
	const tracked = new Set((await readIndex(top)).map(({path}) => path));
	const added = files.filter(({status, path}) => status !== 'D' && !tracked.has(path));
	const obstacles = new Set(added.flatMap(({path}) => findObstacle(top, path) ?? []));
	const untracked: string[][] = [];
	// Some disks do not tell the cases apart.
	for (const obstacle of obstacles)
		untracked.push(await gitLines(top, ['ls-files', '-z', '--others', '--', `:(literal,icase)${obstacle}`], '\0'));
	return untracked.flat();
}
