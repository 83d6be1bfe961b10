// The one judge of what removing a worktree would lose. It asks git and the disk, and counts what it cannot judge as work.
import {lstatSync} from 'node:fs';
import {basename, dirname, join} from 'node:path';
import {attempt, listFolder} from '../system/files.js';
import {findBranchTip, headCommit, listRemoteBranches} from './branches.js';
import {fingerprintFile} from './file-state.js';
import {gitFailed, gitLines, runGit, splitLines} from './git.js';
import {type Copies, findIrreplaceable, unreadable} from './ignored-files.js';
import {type IndexEntry, isSubmodule, listHiddenEdits, readIndex} from './index-entries.js';
import {readOperation} from './operation.js';
import {listChangedProvided, readProvided} from './provided-files.js';
import {isSquashedInto} from './squashed.js';
import {describeUnpushedWork, listCommits, listSubmodules} from './submodules.js';
import {findRecord, readBaseBranch} from './worktrees.js';

/** Each name is a path from the worktree's top. A folder's ends in a slash. */
export type UnsavedFiles = {
	/** What is changed or new. */
	uncommitted: string[];
	/** What git ignores or overlooks, and may be the only copy. */
	irreplaceable: string[];
	/** All that git ignores, each folder as a whole. */
	ignored: string[];
};

/** `code` is git's two letters: `??` for a new file, and `!!` for what is ignored. */
type StatusEntry = {code: string; name: string};

/** The flags overrule each setting that hides something. Git only warns of a folder that it cannot open. */
async function askStatus(top: string, ...flags: string[]) {
	const printed = {stdout: '', stderr: ''};
	const onOutput = (text: string, stream: keyof typeof printed) => {
		printed[stream] += text;
	};
	const result = await runGit(top, ['status', '--porcelain', '-z', '--no-renames', ...flags], {onOutput});
	if (!result.ok) throw gitFailed('status', top, {...result, reason: printed.stderr || result.reason});
	const warnings = printed.stderr.matchAll(/could not open directory '(.*)'|^(?!warning)(.*): Permission denied$/gm);
	return {
		entries: splitLines(printed.stdout, '\0').map(entry => ({code: entry.slice(0, 2), name: entry.slice(3)})),
		closed: [...warnings].map(([, folder, file]) => unreadable(folder ?? file ?? '')),
	};
}

/** Git lists by its rules, such as `dist/*`. A folder in which all is ignored is judged, and named, as a whole. */
async function gatherIgnored(top: string, matched: StatusEntry[]): Promise<string[]> {
	const listIgnored = (entries: StatusEntry[]) => entries.filter(({code}) => code === '!!').map(({name}) => name);
	const names = listIgnored(matched);
	if (!names.some(name => dirname(name) !== '.')) return names;
	// This listing alone would leave out a folder in which git can read no file.
	const {entries} = await askStatus(top, '--untracked-files=normal', '--ignored=traditional', '--ignore-submodules');
	const folders = listIgnored(entries).filter(name => name.endsWith('/'));
	return [...new Set(names.map(name => folders.find(folder => name.startsWith(folder)) ?? name))];
}

/** Git says nothing of a repository that was made in a folder whose files it tracks. */
function listRepositoriesAmong(top: string, index: IndexEntry[]): string[] {
	const folders = new Set(['.']);
	for (const {path} of index) {
		for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
	}
	folders.delete('.');
	return [...folders].map(folder => `${folder}/.git`).filter(name => attempt(() => lstatSync(join(top, name))));
}

/** Builds copy files, so one is also safe if it equals a tracked or provided file of the same name. */
async function findCopies(top: string, index: IndexEntry[]): Promise<Copies> {
	const provided = readProvided(top);
	const changed = await listChangedProvided(top, provided);
	const originals = new Map<string, string[]>();
	for (const path of [...index.map(entry => entry.path), ...provided.files.keys()]) {
		const named = originals.get(basename(path)) ?? [];
		if (!changed.has(path)) named.push(path);
		originals.set(basename(path), named);
	}
	return {
		isAsProvided: (name: string) => (provided.files.has(name) ? !changed.has(name) : undefined),
		isCopy(name: string): boolean {
			const own = fingerprintFile(join(top, name));
			return (originals.get(basename(name)) ?? []).some(path => fingerprintFile(join(top, path)) === own);
		},
	};
}

/** The files of a worktree, and of its submodules, that are in no commit. */
export async function findUnsavedFiles(top: string): Promise<UnsavedFiles> {
	const status = await askStatus(top, '--untracked-files=all', '--ignored=matching', '--ignore-submodules=none');
	const index = await readIndex(top);
	const copies = await findCopies(top, index);
	const isWork = ({code, name}: StatusEntry) => (code === '??' ? !copies.isAsProvided(name) : code !== '!!');
	const hidden = await listHiddenEdits(top, index);
	const ignored = await gatherIgnored(top, status.entries);
	const irreplaceable = await findIrreplaceable(top, ignored, copies);
	const files = {
		uncommitted: status.entries.filter(isWork).map(({name}) => name),
		irreplaceable: [
			...hidden.map(({path}) => path),
			...irreplaceable,
			...status.closed,
			...listRepositoriesAmong(top, index),
		],
		ignored,
	};
	for (const {path} of index.filter(isSubmodule)) {
		const inner = await findInSubmodule(join(top, path));
		for (const kind of ['uncommitted', 'irreplaceable', 'ignored'] as const)
			files[kind] = files[kind].concat(inner[kind].map(name => `${path}/${name}`));
	}
	return files;
}

/** In the folder of a submodule that is not checked out, git sees no file. */
async function findInSubmodule(folder: string): Promise<UnsavedFiles> {
	const names = listFolder(folder);
	return names.includes('.git') ? findUnsavedFiles(folder) : {uncommitted: [], irreplaceable: names, ignored: []};
}

/** The commits that were made on a detached HEAD and then left, which only HEAD's own reflog leads to. */
function listLeftCommits(gitFolder: string): string[] {
	const moves = listCommits(gitFolder, ['--walk-reflogs', 'HEAD'], '%H %gs');
	const isLeft = (index: number) => /^\w+ checkout: moving from [0-9a-f]{40,64} /.test(moves[index - 1] ?? '');
	const left = moves.filter((move, index) => isLeft(index) && !/^\w+ (checkout|reset): /.test(move));
	return left.map(move => move.replace(/ .*/s, ''));
}

/** What would go with git's own folder for a worktree or a submodule, and the next step. */
export function findWorkInRecord(gitFolder: string): {work: string; hint: string} | undefined {
	const operation = readOperation(gitFolder);
	if (operation) return {work: `is in the middle of a git ${operation.kind}`, hint: 'finish or abort that first'};
	const tips = ['MERGE_AUTOSTASH', 'NOTES_MERGE_PARTIAL', '--glob=refs/worktree', ...listLeftCommits(gitFolder)];
	const [commit] = listCommits(gitFolder, [...tips, '--not', '--branches', '--tags', '--remotes', 'HEAD']);
	if (commit) {
		const hint = `keep it with \`git branch NAME ${commit.replace(/ .*/s, '')}\`, or use \`git worktree remove\``;
		return {work: `holds a commit that is on no branch: ${commit}`, hint};
	}
	const keys = join(gitFolder, 'git-crypt');
	const hasOwnKey = attempt(() => lstatSync(keys))?.isDirectory() && listFolder(join(keys, 'keys')).length > 0;
	const hint = `save it with \`git-crypt export-key\`, then delete ${keys}`;
	return hasOwnKey ? {work: 'holds a git-crypt key of its own', hint} : undefined;
}

/** The same for a worktree and its submodules, whose whole repositories go with it. */
export async function findWorkInGit(top: string): Promise<ReturnType<typeof findWorkInRecord>> {
	for (const gitFolder of (await listSubmodules(top)).gitFolders) {
		const submodule = `holds the submodule ${basename(gitFolder.replace(/\/\.git$/, ''))}`;
		const unpushed = describeUnpushedWork(gitFolder);
		if (unpushed) return {work: `${submodule}, with ${unpushed}`, hint: 'push that work, or delete it yourself'};
		const found = findWorkInRecord(gitFolder);
		if (found) return {...found, work: `${submodule}, which ${found.work}`};
	}
	return findWorkInRecord(findRecord(top));
}

/** The commits whose work is in none of these: the main checkout, the worktree's base, and those two on a remote. */
export async function listUnmergedCommits(root: string, path: string): Promise<string[]> {
	const base = readBaseBranch(path);
	const local = await Promise.all([headCommit(root), base && findBranchTip(root, base)]);
	const remote = await Promise.all([listRemoteBranches(root, 'HEAD'), base ? listRemoteBranches(root, base) : []]);
	const tips = [...new Set([...local.flatMap(tip => tip || []), ...remote.flat().map(({tip}) => tip)])];
	const commits = await gitLines(path, ['log', '--format=%h %s', 'HEAD', ...tips.map(tip => `^${tip}`), '--']);
	if (commits.length === 0) return [];
	for (const tip of tips) {
		if (await isSquashedInto(path, 'HEAD', tip)) return [];
	}
	return commits;
}

/** Many files are named by their folders, so that one folder does not crowd out the rest. */
export function nameFiles(files: string[]): string {
	const most = 12;
	if (files.length <= most) return files.join(', ');
	const folders = new Map<string, {first: string; count: number}>();
	for (const file of files) {
		const folder = file.replace(/\/.*/s, '/');
		const {first = file, count = 0} = folders.get(folder) ?? {};
		folders.set(folder, {first, count: count + 1});
	}
	const names = [...folders].map(([folder, {first, count}]) =>
		count > 1 ? `${first} and ${count - 1} more in ${folder}` : first,
	);
	return names.slice(0, most).join(', ') + (names.length > most ? ' and more' : '');
}
