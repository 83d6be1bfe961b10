// Takes in a pack from another machine. No object enters the repository before git has checked them all.
import {chmodSync, renameSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {ForklineError} from '../errors.js';
import {copyWhole, readRange, remove, tryStat} from '../system/files.js';
import {unusedName} from '../text/slug.js';
import {type FileMode, restrictModes} from './file-modes.js';
import {askGit, findGitPath, gitFailed, gitLines, gitOutput, longTimeout, runGit} from './git.js';
import {type Mark, markFiles} from './index-entries.js';
import {withoutHooks} from './pack.js';
import {findRecord} from './worktrees.js';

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

type Changes = {index: string; files: string};

/** Throws unless the repository has the commit and the trees, with all that they lead to. */
export async function checkWhole(top: string, head: string, changes?: Changes): Promise<void> {
	const tips = [`${head}^{commit}`, ...Object.values(changes ?? {}).map(tree => `${tree}^{tree}`)];
	await gitOutput(top, ['rev-list', '--objects', '--quiet', ...tips, '--not', '--all', '--'], {timeout: longTimeout});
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
