// Makes a worktree in steps, with any uncommitted changes, and undoes each step if a later one fails.
import {cpSync, lstatSync, mkdirSync, realpathSync, renameSync, rmdirSync, symlinkSync} from 'node:fs';
import {dirname, join, relative, resolve} from 'node:path';
import {explain, ForklineError} from '../errors.js';
import {findExecutable} from '../system/executable.js';
import {attempt, listFolder, makeFolder, remove, tryStat} from '../system/files.js';
import {newId} from '../system/ids.js';
import {run} from '../system/run.js';
import {slug, unusedName} from '../text/slug.js';
import {branchExists, headCommit, isValidBranchName, listRemoteBranches} from './branches.js';
import {
	findCheckout,
	findRepository,
	isGitFolder,
	readBranch,
	type WorktreeRecord,
	worktreeFolders,
} from './checkout.js';
import {listPrivateModes, restrictModes} from './file-modes.js';
import {isInnerRepository} from './file-state.js';
import {findGitPath, gitEnvironment, gitFailed, gitLines, gitOutput, longTimeout} from './git.js';
import {markFiles} from './index-entries.js';
import {changeWorktrees} from './long-commands.js';
import {fingerprintFiles} from './provided-files.js';
import {finishProvisioning, provision} from './provision.js';
import {type ChangedFile, readFullStatus} from './status.js';
import {findUnsavedFiles, findWorkInGit, findWorkInRecord, nameFiles} from './unsaved-work.js';
import {findRecord, listDeletedWorktrees, listWorktrees, readMark, writeMark} from './worktrees.js';

/** It throws for a submodule, since a copy would share its repository with the original. */
async function listChangesToCopy(top: string): Promise<ChangedFile[]> {
	const {dirty} = await readFullStatus(top);
	return dirty.filter(({path, status}) => {
		const entry = tryStat(join(top, path, '.git'));
		if (!entry) return true;
		if (!isInnerRepository(top, path)) return false;
		const isSelfContained = status === '??' && entry.isDirectory();
		if (isSelfContained) return true;
		throw new ForklineError(
			'dirty-submodule',
			`the submodule ${path} has changes, which cannot be copied to another worktree`,
			'commit or stash them, and commit the submodule in the repository around it; or leave out `--with-changes`',
		);
	});
}

/** A file whose folder has become a link or a file is deleted, whatever its path now leads to. */
function isPresent(path: string): boolean {
	const isInOwnFolder = attempt(() => realpathSync(dirname(path))) === dirname(path);
	return isInOwnFolder && attempt(() => lstatSync(path)) !== undefined;
}

/** Copies, so that the source's files and index stay as they are. */
async function copyChanges(changes: ChangedFile[], from: string, to: string): Promise<void> {
	const paths = changes.map(({path}) => path);
	const source = realpathSync(from);
	for (const path of paths) {
		if (isPresent(resolve(to, path))) remove(resolve(to, path));
	}
	for (const path of paths.filter(each => isPresent(resolve(source, each)))) {
		cpSync(join(source, path), join(to, path), {recursive: true, verbatimSymlinks: true});
	}
	restrictModes(to, listPrivateModes(source, paths));
	await markFiles(to, changes);
}

export type WorktreeRequest = {
	/** The project's root. */
	root: string;
	/** The folder that the work comes from. */
	cwd: string;
	branch: string;
	withChanges?: boolean;
	/** Where a new branch starts. By default, at HEAD. */
	from?: string;
	/** The branch that it will be landed on. By default, the one that `cwd` is on. */
	base?: string;
	/** Puts the files in place of git's checkout, and of its hook. It is also called for a worktree that exists. */
	fill?: (path: string) => Promise<void>;
	/** Where to work inside the worktree. By default, where `cwd` is inside its own. */
	subfolder?: string;
	/** Whether work has begun in the new worktree, so that it must stay even after a failure. */
	isInUse?: (path: string) => boolean;
	/** Makes a new worktree ready for work, such as by installing its packages. */
	setUp?: (path: string) => Promise<void>;
};

/** `cwd` is the subfolder, or the top if the worktree has no such folder. */
export type ReadyWorktree = {path: string; cwd: string; madeBranch: boolean};

/** What is left to do about the steps so far: `undo` after a failure, last first, and `finish` after a success. */
type Steps = {undo: (() => unknown)[]; finish: (() => unknown)[]; made?: Made};

/** A new worktree as Forkline left it: its commit, and the fingerprints of its files that are in none. */
type Made = {path: string; head?: string; files: Map<string, string>};

async function checkRequest({cwd, branch, withChanges, base}: WorktreeRequest, folder: string) {
	const head = await headCommit(folder);
	if (!head) {
		const hint = 'commit first, or leave out the worktree';
		throw new ForklineError('no-commits', 'a worktree needs git, and a repository with a commit', hint);
	}
	if (!(await isValidBranchName(folder, branch))) {
		const cause = `"${branch}" is not a name that git allows for a branch`;
		throw new ForklineError('bad-branch', cause, 'name it like `feature/refunds`');
	}
	const isNew = !(await branchExists(folder, branch));
	if (withChanges && !isNew) {
		const cause = `the branch ${branch} exists, and changes could overwrite its files`;
		throw new ForklineError('branch-exists', cause, 'name a new branch');
	}
	return {head, isNew, base: base ?? readBranch(cwd)};
}

/** Frees the path of a worktree of Forkline's that was deleted by hand. */
function setRecordAside({record}: WorktreeRecord, steps: Steps): void {
	const aside = join(record, '..', '..', `forkline-deleted-${newId()}`);
	renameSync(record, aside);
	steps.undo.push(() => {
		makeFolder(dirname(record), 0o777);
		renameSync(aside, record);
	});
	steps.finish.push(() => remove(aside));
}

/** Making the folder claims it, so a failure never removes the worktree of another process. */
function claimFolder(main: string, wanted: string, steps: Steps): string {
	const recorded = worktreeFolders(main);
	const parent = dirname(wanted);
	if (!tryStat(parent)) steps.undo.push(() => attempt(() => rmdirSync(parent)));
	makeFolder(parent, 0o777);
	const isTaken = (path: string) => tryStat(path) !== undefined || recorded.includes(path);
	const path = unusedName(join(realpathSync(parent), relative(parent, wanted)), isTaken);
	mkdirSync(path);
	steps.undo.push(() => remove(path));
	return path;
}

async function makeBranch(folder: string, branch: string, start: string, steps: Steps): Promise<void> {
	await gitLines(folder, ['branch', '--', branch, start]);
	steps.undo.push(() => gitLines(folder, ['branch', '-D', '--', branch]));
}

/** git-crypt looks for its keys in each worktree's own git folder, so they must be there before the first file is. */
export async function addWorktree(folder: string, path: string, branch: string, flags: string[] = []): Promise<void> {
	const places = [findRecord(folder), findRepository(folder)?.shared ?? folder].map(each => join(each, 'git-crypt'));
	const keys = places.find(each => tryStat(join(each, 'keys')));
	await changeWorktrees(folder, 'add', [...flags, ...(keys ? ['--no-checkout'] : []), '--', path, branch]);
	if (!keys) return;
	const record = findRecord(path);
	symlinkSync(relative(realpathSync(record), realpathSync(keys)), join(record, 'git-crypt'));
	if (flags.includes('--no-checkout')) return;
	// These are the steps that `git worktree add` was told to leave out.
	await gitOutput(path, ['reset', '--hard', '--quiet', '--no-recurse-submodules'], {timeout: longTimeout});
	const hook = findExecutable(await findGitPath(folder, 'hooks/post-checkout'));
	if (!hook) return;
	const head = await gitOutput(path, ['rev-parse', 'HEAD']);
	const options = {action: 'post-checkout', cwd: path, env: gitEnvironment(), timeout: longTimeout};
	// As in git, a hook with no `#!` line is a script for the shell.
	const result = await run('env', [hook, '0'.repeat(head.length), head, '1'], options);
	if (!result.ok) throw gitFailed('worktree add', folder, result);
}

async function describeMade(path: string): Promise<Made> {
	const {uncommitted, irreplaceable} = await findUnsavedFiles(path);
	return {path, head: await headCommit(path), files: await fingerprintFiles(path, [...uncommitted, ...irreplaceable])};
}

/** A set-up may run for minutes, and what it writes cannot be told from what the user does meanwhile. */
async function describeNewWork(made: Made): Promise<string | undefined> {
	const now = await describeMade(made.path);
	const files = [...now.files].filter(([file, fingerprint]) => made.files.get(file) !== fingerprint);
	if (files.length > 0) return `it holds ${nameFiles(files.map(([file]) => file))}`;
	if (now.head !== made.head) return 'it has a new commit';
	const inGit = await findWorkInGit(made.path);
	return inGit && `it ${inGit.work}`;
}

/** Removes a worktree whatever it holds, so it is only for one that has just been made. */
export async function discardWorktree(folder: string, path: string): Promise<void> {
	// The files go first: on a full disk, git needs their room.
	remove(path);
	// A git that was cut off leaves its worktree locked, which takes the second `--force`.
	if (worktreeFolders(folder).includes(path))
		await changeWorktrees(folder, 'remove', ['--force', '--force', '--', path]);
	// After a failed checkout, git leaves its folder of records behind, empty.
	const shared = findRepository(folder)?.shared;
	if (shared) attempt(() => rmdirSync(join(shared, 'worktrees')));
}

async function prepareWorktree(request: WorktreeRequest, folder: string, steps: Steps) {
	const {root, branch, withChanges, from, fill, setUp} = request;
	const {head, isNew, base} = await checkRequest(request, folder);
	const known = findRepository(folder)?.main ?? root;
	const main = isGitFolder(known) ? root : known;
	const worktrees = await listWorktrees(main);
	// A bare repository has no main checkout to copy from.
	const source = [main, folder].find(top => worktrees.some(({path}) => path === top));
	const provisioning = {source, setUp};
	const existing = worktrees.find(worktree => worktree.branch === branch);
	if (existing) {
		await fill?.(existing.path);
		await finishProvisioning(existing.path, provisioning);
		return {path: existing.path, madeBranch: isNew};
	}

	const changes = withChanges ? await listChangesToCopy(folder) : [];
	const deleted = listDeletedWorktrees(folder, branch);
	// A record that holds work, such as the commits of submodules, stays, as do other people's records.
	const isEmpty = (record: string) => listFolder(join(record, 'modules')).length === 0 && !findWorkInRecord(record);
	const replaced = deleted.find(({record}) => readMark(record) && isEmpty(record));
	const formerBase = replaced && readMark(replaced.record)?.base;
	if (replaced) setRecordAside(replaced, steps);
	const path = claimFolder(folder, replaced?.folder ?? join(`${main}.worktrees`, slug(branch) || 'branch'), steps);

	const [remote] = withChanges || fill ? [] : await listRemoteBranches(folder, branch);
	if (isNew) await makeBranch(folder, branch, remote?.reference ?? from ?? head, steps);
	steps.undo.push(() => discardWorktree(folder, path));
	const force = deleted.some(each => each !== replaced) ? ['--force'] : [];
	await addWorktree(folder, path, branch, [...force, ...(fill ? ['--no-checkout'] : [])]);
	writeMark(path, formerBase ?? base);
	await fill?.(path);
	await copyChanges(changes, folder, path);
	steps.made = await describeMade(path);
	await provision(path, provisioning);
	return {path, madeBranch: isNew && !remote};
}

/** Returns the error to throw, which also says what could not be taken back. */
async function rollBack({undo, made}: Steps, error: unknown): Promise<unknown> {
	const {code, message, hint} = explain(error);
	const whyKept = made && (await describeNewWork(made).catch(failure => explain(failure).message));
	if (whyKept)
		return new ForklineError(code, `${message}\nThe new worktree ${made.path} stays, since ${whyKept}`, hint);
	const failures: string[] = [];
	for (const step of undo.toReversed()) {
		try {
			await step();
		} catch (failure) {
			failures.push(explain(failure).message);
		}
	}
	if (failures.length === 0) return error;
	return new ForklineError(code, `${message}\nA part of the new worktree is left: ${failures.join('; ')}`, hint);
}

/**
 * Gives `use` the worktree of a branch: the one that it has, or a new one beside the main checkout, on a new branch
 * if need be. If making it fails, or `use` does, all that was made for it is removed.
 */
export async function withWorktree<Result>(
	request: WorktreeRequest,
	use: (worktree: ReadyWorktree) => Result | Promise<Result>,
): Promise<Result> {
	const {cwd, isInUse} = request;
	const folder = isGitFolder(cwd) ? cwd : (findCheckout(cwd)?.top ?? cwd);
	const steps: Steps = {undo: [], finish: []};
	const worktree = await prepareWorktree(request, folder, steps).catch(async error => {
		if (steps.made && isInUse?.(steps.made.path)) throw error;
		throw await rollBack(steps, error);
	});
	const inside = join(worktree.path, request.subfolder ?? relative(folder, cwd));
	try {
		return await use({...worktree, cwd: tryStat(inside)?.isDirectory() ? inside : worktree.path});
	} catch (error) {
		if (isInUse?.(worktree.path)) throw error;
		throw await rollBack(steps, error);
	} finally {
		for (const step of steps.finish) attempt(step);
	}
}
