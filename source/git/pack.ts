// Puts the commits that another repository lacks, and uncommitted work, in one pack. The repository is only read.
import {copyFileSync, utimesSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {listFolder, makeFolder, tryStat} from '../system/files.js';
import {findGitPath, type GitOverrides, gitLines, gitOutput, longTimeout, splitLines} from './git.js';
import {marks} from './index-entries.js';
import type {ChangedFile} from './status.js';

export const withoutHooks = 'core.hooksPath=/dev/null';

/** Commits by which to find what another repository has of a history: the newest, then ever so many, then the oldest. At most 1,000. */
export async function listLandmarks(top: string, head: string): Promise<string[]> {
	const history = await gitLines(top, ['rev-list', '--max-count=99000', head, '--']);
	return history.filter((_, index) => index < 500 || index % 200 === 0 || index === history.length - 1);
}

const describeRange = (tips: string[], known: readonly string[]) =>
	[...tips, ...known.map(commit => `^${commit}`), ''].join('\n');

/** The paths that are changed by the commits which the other repository lacks. */
export async function listPathsToSend(top: string, head: string, known: readonly string[]): Promise<string[]> {
	const args = [
		'log',
		'--stdin',
		'--format=',
		'--name-only',
		'--no-renames',
		'--ignore-submodules=none',
		'-z',
	] as const;
	return [...new Set(splitLines(await gitOutput(top, args, {input: describeRange([head], known)}), '\0'))];
}

/** Those of the paths that Git LFS keeps, so that git's objects hold only a pointer. */
export async function listLfsPaths(top: string, paths: string[]): Promise<string[]> {
	if (paths.length === 0) return [];
	const answer = await gitOutput(top, ['check-attr', '--stdin', '-z', 'filter'], {input: paths.join('\0')});
	const fields = answer.split('\0');
	return fields.filter((_, index) => index % 3 === 0 && fields[index + 2] === 'lfs');
}

/** The trees of the index and of the files. Each changed file is named, so that no ignored one can be taken in. */
async function writeTrees(top: string, dirty: readonly ChangedFile[], scratch: GitOverrides) {
	async function update(flags: string[], files: ChangedFile[]): Promise<void> {
		const input = files.map(({path}) => `${path}\0`).join('');
		if (input) await gitOutput(top, ['update-index', ...flags, '-z', '--stdin'], {...scratch, input});
	}
	const index = await gitOutput(top, ['write-tree'], scratch);
	const unstaged = dirty.filter(({status}) => !status.endsWith('.'));
	const deleted = unstaged.filter(({status}) => status.endsWith('D'));
	const present = unstaged.filter(({status}) => !status.endsWith('D'));
	// Git would pass over a marked file.
	const marked = dirty.filter(({mark}) => mark);
	for (const mark of marks) await update([`--no-${mark}`], marked);
	await update(['--force-remove'], deleted);
	await update(['--add', '--replace'], present);
	return {index, files: await gitOutput(top, ['write-tree'], scratch)};
}

/** New objects and the index go in `folder`, and the repository's own are read from where they are. */
async function prepareScratch(top: string, folder: string): Promise<GitOverrides> {
	const [objects, index] = await Promise.all([findGitPath(top, 'objects'), findGitPath(top, 'index')]);
	const env = {GIT_OBJECT_DIRECTORY: join(folder, 'objects'), GIT_INDEX_FILE: join(folder, 'index')};
	makeFolder(join(env.GIT_OBJECT_DIRECTORY, 'info'));
	writeFileSync(join(env.GIT_OBJECT_DIRECTORY, 'info/alternates'), `${objects}\n`);
	const stat = tryStat(index);
	if (stat) {
		copyFileSync(index, env.GIT_INDEX_FILE);
		// Git tells by the index's time which files may have changed unseen.
		utimesSync(env.GIT_INDEX_FILE, stat.atime, stat.mtime);
	}
	return {env, settings: ['core.splitIndex=false', 'pack.packSizeLimit=0', withoutHooks], timeout: longTimeout};
}

type PackRequest = {top: string; head: string; known: readonly string[]; dirty: readonly ChangedFile[]};

/** Writes the pack in `folder`. There is none if the other repository lacks nothing. */
export async function writePack({top, head, known, dirty}: PackRequest, folder: string) {
	if (dirty.length === 0 && known.includes(head)) return {};
	const scratch = await prepareScratch(top, folder);
	const changes = dirty.length > 0 ? await writeTrees(top, dirty, scratch) : undefined;
	// Git leaves out a file that the other side has only if it meets that on the way from a commit, or is told of it.
	const knownTrees = known.slice(0, 1).map(commit => `${commit}^{tree}`);
	const input = describeRange([head, ...Object.values(changes ?? {})], [...known, ...knownTrees]);
	const args = ['pack-objects', '--revs', '--quiet', '--delta-base-offset', join(folder, 'work')] as const;
	await gitOutput(top, args, {...scratch, input});
	const name = listFolder(folder).find(each => each.endsWith('.pack'));
	return {pack: name && join(folder, name), changes};
}
