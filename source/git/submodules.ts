import {join} from 'node:path';
import {listFolder, tryStat} from '../system/files.js';
import {findCheckout, isGitFolder} from './checkout.js';
import {gitFailed, runInGitFolder, splitLines} from './git.js';
import {isSubmodule, readIndex} from './index-entries.js';

export type Submodules = {
	/** The folders of those that are checked out. */
	checkouts: string[];
	/** Their repositories, which stay after `git submodule deinit`. */
	gitFolders: string[];
};

/** A submodule's name may hold slashes, so its repository may lie at any depth. */
function listGitFolders(folder: string): string[] {
	if (isGitFolder(folder)) return [folder, ...listGitFolders(join(folder, 'modules'))];
	return listFolder(folder).flatMap(name => listGitFolders(join(folder, name)));
}

async function listSubmoduleFolders(top: string): Promise<string[]> {
	if (!tryStat(join(top, '.git'))) return [];
	const folders = (await readIndex(top)).filter(isSubmodule).map(({path}) => join(top, path));
	const nested = await Promise.all(folders.map(listSubmoduleFolders));
	return [...folders, ...nested.flat()];
}

/** The submodules of a worktree, at any depth. */
export async function listSubmodules(top: string): Promise<Submodules> {
	const folders = await listSubmoduleFolders(top);
	const checkouts = folders.filter(folder => tryStat(join(folder, '.git')));
	const findGitFolder = (folder: string) => findCheckout(folder)?.gitFolder ?? [];
	const kept = [top].flatMap(findGitFolder).flatMap(gitFolder => listGitFolders(join(gitFolder, 'modules')));
	return {
		checkouts,
		gitFolders: [...new Set([...kept, ...checkouts.flatMap(findGitFolder)])],
	};
}

export function listCommits(gitFolder: string, revisions: string[], format = '%h %s'): string[] {
	const result = runInGitFolder(gitFolder, ['log', '--ignore-missing', `--format=${format}`, ...revisions, '--']);
	if (!result.ok) throw gitFailed('log', gitFolder, result);
	return splitLines(result.value);
}

/** What a submodule's repository holds and its remotes do not, in a few words; nothing if there is no such work. */
export function describeUnpushedWork(gitFolder: string): string | undefined {
	if (listCommits(gitFolder, ['-1', 'refs/stash']).length > 0) return 'a stash';
	const listUnpushed = (...tips: string[]) => listCommits(gitFolder, [...tips, '--not', '--remotes']);
	// A tag may have come from the remote, so its commits count only if they were once checked out here.
	const visited = new Set(listUnpushed('--reflog'));
	const tagged = listUnpushed('--tags').filter(commit => visited.has(commit));
	const [first] = [...listUnpushed('HEAD', '--branches'), ...tagged];
	return first && `a commit that is not pushed: ${first}`;
}
