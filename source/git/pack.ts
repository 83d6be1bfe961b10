// Commits and uncommitted work as one pack for another machine. Packing only reads, and no object enters before git has checked them all.
import {chmodSync, copyFileSync, renameSync, statSync, utimesSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {ForklineError} from '../errors.js';
import {copyWhole, listFolder, makeFolder, readRange, remove, tryStat} from '../system/files.js';
import {unusedName} from '../text/slug.js';
import {type FileMode, restrictModes} from './file-modes.js';
import {
	askGit,
	findGitPath,
	type GitOverrides,
	gitFailed,
	gitLines,
	gitOutput,
	longTimeout,
	runGit,
	splitLines,
} from './git.js';
import {type Mark, markFiles, marks} from './index-entries.js';
import type {ChangedFile} from './status.js';
import {findRecord} from './worktrees.js';

const withoutHooks = 'core.hooksPath=/dev/null';

/** Commits by which to find what another repository has of a history: the newest, then ever so many, then the oldest. At most 1,000. */
export async function listSampleCommits(top: string, head: string): Promise<string[]> {
	const history = await gitLines(top, ['rev-list', '--max-count=99000', head, '--']);
	return history.filter((_, index) => index < 500 || index % 200 === 0 || index === history.length - 1);
}

export const describeRange = (tips: string[], known: readonly string[]) =>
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

export type Scratch = {env: {GIT_OBJECT_DIRECTORY: string}};

/** With this, new objects go in `folder`, and the repository's own are read from where they are. */
export async function keepObjectsApart(top: string, folder: string): Promise<Scratch> {
	const objects = join(folder, 'objects');
	for (const name of ['info', 'pack']) makeFolder(join(objects, name));
	writeFileSync(join(objects, 'info/alternates'), `${await findGitPath(top, 'objects')}\n`);
	return {env: {GIT_OBJECT_DIRECTORY: objects}};
}

export async function copyIndex(top: string, copy: string): Promise<void> {
	const index = await findGitPath(top, 'index');
	const stat = tryStat(index);
	if (!stat) return;
	copyFileSync(index, copy);
	// Git tells by the index's time which files may have changed unseen.
	utimesSync(copy, stat.atime, stat.mtime);
}

/** New objects and the index go in `folder`. */
async function prepareScratch(top: string, folder: string): Promise<GitOverrides> {
	const env = {...(await keepObjectsApart(top, folder)).env, GIT_INDEX_FILE: join(folder, 'index')};
	await copyIndex(top, env.GIT_INDEX_FILE);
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

export const indexOfPack = (pack: string) => pack.replace(/\.pack$/, '.idx');

/** Refuses a pack with a malformed object, a path such as `.git` or `..`, or a link to an object that nobody has. */
export async function checkPack(top: string, pack: string): Promise<void> {
	const result = await runGit(top, ['index-pack', '--strict', '-o', indexOfPack(pack), pack], {timeout: longTimeout});
	if (result.ok) return;
	if (result.kind !== 'failed') throw gitFailed('index-pack', top, result);
	const cause = result.reason.split('\n').slice(0, 3).join('; ').slice(0, 600);
	const hint = 'if either clone is shallow, run `git fetch --unshallow` in it; else bring those commits over with git';
	throw new ForklineError('bad-parcel', `git refuses the commits that were sent: ${cause}`, hint);
}

/** Adds a checked pack to the repository. Git sees it once its index is there. `isPrivate` is for one with private files. */
export async function installPack(top: string, pack: string, isPrivate: boolean): Promise<void> {
	const size = tryStat(pack)?.size;
	if (size === undefined) return;
	// A pack ends in its own sum, by which git names it.
	const name = `pack-${readRange(pack, size - 20, size).toString('hex')}.pack`;
	const installed = join(await findGitPath(top, 'objects/pack'), name);
	if (tryStat(indexOfPack(installed))) return;
	// Those who share a repository must be able to read each of its packs.
	const isOwn = isPrivate && (await askGit(top, ['config', '--get', 'core.sharedRepository'])) === undefined;
	copyWhole(pack, installed);
	copyWhole(indexOfPack(pack), indexOfPack(installed));
	for (const path of [installed, indexOfPack(installed)]) chmodSync(path, isOwn ? 0o400 : 0o444);
}

/** Lets git read a checked pack, which stays out of the repository. */
export function lendPack(pack: string, {env}: Scratch): void {
	const lent = join(env.GIT_OBJECT_DIRECTORY, 'pack/pack-lent.pack');
	copyFileSync(pack, lent);
	copyFileSync(indexOfPack(pack), indexOfPack(lent));
}

export type Changes = {index: string; files: string};

/** Throws unless the repository has the commit and the trees, with all that they lead to. */
export async function checkWhole(top: string, head: string, changes?: Changes, scratch?: Scratch): Promise<void> {
	const tips = [`${head}^{commit}`, ...Object.values(changes ?? {}).map(tree => `${tree}^{tree}`)];
	await gitOutput(top, ['rev-list', '--objects', '--quiet', ...tips, '--not', '--all', '--'], {
		...scratch,
		timeout: longTimeout,
	});
}

type Contents = {
	head: string;
	changes?: Changes;
	modes?: readonly FileMode[];
	marked?: readonly {path: string; mark: Mark}[];
};

/** Gives a worktree that has no checkout its files and its index. The index comes last, and shows that this is done. */
export async function fillWorktree(path: string, {head, changes, modes = [], marked = []}: Contents): Promise<void> {
	const index = join(findRecord(path), 'index');
	if (tryStat(index)) return;
	const draft = `${index}.forkline`;
	remove(`${draft}.lock`);
	const overrides = {env: {GIT_INDEX_FILE: draft}, settings: [withoutHooks], timeout: longTimeout};
	// Git writes each file for all to read, so the folder is closed until the private ones have their modes.
	const {mode} = statSync(path);
	chmodSync(path, mode & 0o7700);
	await gitOutput(path, ['read-tree', '--no-recurse-submodules', '--reset', '-u', changes?.files ?? head], overrides);
	if (changes) await gitOutput(path, ['read-tree', '--reset', changes.index], overrides);
	restrictModes(path, modes);
	if (!modes.some(each => each.path === '.')) chmodSync(path, mode & 0o7777);
	renameSync(draft, index);
	await markFiles(path, marked);
}

/** `wanted`, or the first numbered name that is no branch here or on a remote, nor a folder of branches. */
export async function findFreeBranch(top: string, wanted: string, claimed: string[] = []): Promise<string> {
	const references = await gitLines(top, ['for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes']);
	// Some disks do not tell the cases apart.
	const taken = [...references, ...claimed].map(name =>
		name.replace(/^refs\/(heads|remotes\/[^/]+)\//, '').toLowerCase(),
	);
	const isUnderBranch = taken.some(branch => wanted.toLowerCase().startsWith(`${branch}/`));
	const isTaken = (name: string) => taken.some(branch => `${branch}/`.startsWith(`${name.toLowerCase()}/`));
	return unusedName(isUnderBranch ? wanted.replaceAll('/', '-') : wanted, isTaken);
}
