// What removing a worktree would lose.
import {basename, relative} from 'node:path';
import {listFolder} from '../system/files.js';
import {findBranchTip, findRemoteTip, headCommit} from './branches.js';
import {gitLines} from './git.js';
import {isRebuilt, listStatusEntries, listUntrackedFiles} from './loose-files.js';
import {listChangedProvided, type Provided, readProvided} from './provided-files.js';
import {isSquashedInto} from './squashed.js';
import {describeUnpushedWork, listSubmodules} from './submodules.js';
import {readBaseBranch} from './worktrees.js';

/** Of one folder, at most this many files are named. */
const mostNamed = 100;

/** `isIgnored` files stay out of every commit, so only a removal puts them at risk. */
export type UnsavedFile = {name: string; isIgnored: boolean};

/** The files that are changed, new or ignored, but for those that a build makes again and those that are as they were provided. */
export async function findUnsavedFiles(path: string): Promise<UnsavedFile[]> {
	const provided = readProvided(path);
	const changed = await listChangedProvided(path, provided);
	const unsaved: UnsavedFile[] = [];
	for (const {status, name} of await listStatusEntries(path)) {
		const isIgnored = status === '!!';
		const isTracked = !isIgnored && status !== '??';
		const names = isTracked ? [name] : await listUsersFiles(path, {name, isIgnored}, provided, changed);
		unsaved.push(...names.map(each => ({name: each, isIgnored})));
	}
	return unsaved;
}

/** The user's part of a file or folder that git does not track. A folder that is all theirs is named as a whole. */
async function listUsersFiles(top: string, {name, isIgnored}: UnsavedFile, provided: Provided, changed: Set<string>) {
	const isInside = (file: string) => file === name || (name.endsWith('/') && file.startsWith(name));
	if (isIgnored && isRebuilt(name)) return [...changed].filter(isInside).slice(0, mostNamed);
	if (![...provided.keys()].some(isInside)) return [name];
	const files = await listUntrackedFiles(top, name);
	const isUsers = (file: string) => (provided.has(file) ? changed.has(file) : !(isIgnored && isRebuilt(file)));
	return files.filter(isUsers).slice(0, mostNamed);
}

export const listUnsavedFiles = async (path: string) => (await findUnsavedFiles(path)).map(({name}) => name);

/** A worktree's submodules have repositories of their own, which go with it. Nothing if they hold no work. */
export async function describeSubmoduleWork(path: string): Promise<string | undefined> {
	const {checkouts, placeholders, gitFolders} = await listSubmodules(path);
	for (const folder of [...checkouts, ...placeholders]) {
		const [file] = checkouts.includes(folder) ? await listUnsavedFiles(folder) : listFolder(folder);
		if (file) return `unsaved work in the submodule ${relative(path, folder)}: ${file}`;
	}
	for (const gitFolder of gitFolders) {
		const work = describeUnpushedWork(gitFolder);
		if (work) return `the submodule ${basename(gitFolder.replace(/\/\.git$/, ''))}, with ${work}`;
	}
	return undefined;
}

/** The commits whose work is in none of these: the main checkout, the worktree's base, and those two on the remote. */
export async function listUnmergedCommits(root: string, path: string): Promise<string[]> {
	const base = readBaseBranch(path);
	const ofBase = base ? [findBranchTip(root, base), findRemoteTip(root, base)] : [];
	const found = await Promise.all([headCommit(root), findRemoteTip(root, 'HEAD'), ...ofBase]);
	const tips = [...new Set(found.filter(tip => tip !== undefined))];
	const commits = await gitLines(path, ['log', '--format=%h %s', 'HEAD', ...tips.map(tip => `^${tip}`), '--']);
	if (commits.length === 0) return [];
	for (const tip of tips) {
		if (await isSquashedInto(path, 'HEAD', tip)) return [];
	}
	return commits;
}
