// Finds the code that a handoff is about, and refuses what cannot be carried.
import {lstatSync} from 'node:fs';
import {join, relative} from 'node:path';
import {ForklineError, usageError} from '../../errors.js';
import {findBranchTip, headCommit} from '../../git/branches.js';
import {findCheckout, readBranch} from '../../git/checkout.js';
import {isInnerRepository} from '../../git/file-state.js';
import {listLfsPaths, listPathsToSend} from '../../git/pack.js';
import {readProvided} from '../../git/provided-files.js';
import {type ChangedFile, isConflicted, readFullStatus} from '../../git/status.js';
import {describeUnpushedWork} from '../../git/submodules.js';
import {findLostCommit, findLostFolder, readBaseBranch} from '../../git/worktrees.js';
import type {Project} from '../../store/project.js';
import {attempt, tryStat} from '../../system/files.js';
import {largestParcel, tooLarge} from './manifest.js';

/** A folder, and the branch that the work was on there. */
export type WorkToCarry = {cwd: string; branch?: string};

export type FoundWork = {
	top: string;
	head: string;
	/** The uncommitted files. */
	dirty: ChangedFile[];
	bases: string[];
	subfolder: string;
};

/** Where the folder is gone, or has gone on to another branch, only the commits of the work are left. */
async function findCommittedWork({root}: Project, {cwd, branch}: WorkToCarry): Promise<FoundWork | undefined> {
	const lost = findLostFolder(root, cwd, branch);
	const isOnOtherBranch = !lost && branch !== undefined && (readBranch(cwd) ?? branch) !== branch;
	let head: string | undefined;
	if (lost && !lost.around) head = (await findLostCommit(root, lost)) ?? (await headCommit(root));
	else if (isOnOtherBranch) head = await findBranchTip(root, branch);
	const subfolder = relative(lost?.folder ?? findCheckout(cwd)?.top ?? cwd, cwd);
	return head === undefined ? undefined : {top: root, head, dirty: [], bases: branch ? [branch] : [], subfolder};
}

export async function findWork(project: Project, place: WorkToCarry, withChanges?: boolean): Promise<FoundWork> {
	const committed = await findCommittedWork(project, place);
	if (committed && !withChanges) return committed;
	if (committed) {
		const cause = `${place.cwd} is gone or on another branch, so the changes that were there cannot be carried`;
		throw usageError(cause, 'leave out `--with-changes`');
	}
	const top = findCheckout(place.cwd)?.top;
	const status = top === undefined ? undefined : await readFullStatus(top);
	if (top === undefined || !status?.head) {
		const cause = `work is carried by git, and ${place.cwd} is in no repository with a commit`;
		throw new ForklineError('no-commits', cause, 'commit the work, and clone the repository on the other machine');
	}
	const isOtherWorktree = ({path}: ChangedFile) => tryStat(join(top, path, '.git')) && !isInnerRepository(top, path);
	// An ignored file that was copied into a worktree stays an ignored file, whatever that worktree's .gitignore says.
	const provided = readProvided(top).files;
	const isProvided = (file: ChangedFile) => file.status === '??' && provided.has(file.path);
	const dirty = status.dirty.filter(file => !isOtherWorktree(file) && !isProvided(file));
	if (withChanges) refuseChanges(top, dirty);
	const bases = [status.branch ?? undefined, readBaseBranch(top)].filter(name => name !== undefined);
	return {top, head: status.head, dirty, bases, subfolder: relative(top, place.cwd)};
}

function refuseChanges(top: string, dirty: ChangedFile[]): void {
	const conflicted = dirty.find(isConflicted);
	if (conflicted) {
		const cause = `${conflicted.path} has a conflict, which cannot be carried`;
		throw new ForklineError('conflicted', cause, 'resolve it and `git add` it; or leave out `--with-changes`');
	}
	const inner = dirty.find(({path}) => isInnerRepository(top, path));
	if (inner) {
		const cause = `${inner.path} is a submodule or a repository of its own, whose changes cannot be carried`;
		throw new ForklineError('dirty-submodule', cause, 'commit and push them; or leave out `--with-changes`');
	}
	const size = dirty.reduce((sum, {path}) => sum + (attempt(() => lstatSync(join(top, path)))?.size ?? 0), 0);
	if (size > largestParcel) throw tooLarge('the uncommitted work', size, largestParcel);
}

/** Git's objects only point at what Git LFS and submodules hold. `known` are commits that the other machine has. */
export async function refusePointers({top, head, dirty}: FoundWork, known: readonly string[], withChanges?: boolean) {
	const committed = known.includes(head) ? [] : await listPathsToSend(top, head, known);
	const changed = withChanges ? dirty.filter(({status}) => !status.includes('D')).map(({path}) => path) : [];
	const [inLfs] = await listLfsPaths(top, [...committed, ...changed]);
	if (inLfs !== undefined) {
		const cause = `${inLfs} has changed, and Git LFS keeps it, so it cannot be carried`;
		throw new ForklineError('lfs', cause, 'commit and push it, run `git fetch` on the other machine, then try again');
	}
	for (const path of committed.filter(each => isInnerRepository(top, each))) {
		const gitFolder = findCheckout(join(top, path))?.gitFolder;
		const unpushed = gitFolder && describeUnpushedWork(gitFolder);
		if (!unpushed) continue;
		const cause = `the submodule ${path} has ${unpushed}, and a submodule's commits are not carried`;
		throw new ForklineError('dirty-submodule', cause, 'push the submodule, then try again');
	}
}
