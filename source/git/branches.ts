import {tryStat} from '../system/files.js';
import {isInRepository} from './checkout.js';
import {askGit, gitFailed, gitLines} from './git.js';

/** The commit that a full name such as `refs/heads/main` stands for; nothing if there is no such name, or outside git. */
async function resolveCommit(folder: string, reference: string): Promise<string | undefined> {
	if (!isInRepository(folder)) return undefined;
	// With `^{commit}`, a branch whose commit has been lost would pass for a branch that is absent.
	return askGit(folder, ['rev-parse', '--verify', '--quiet', reference]);
}

/** Nothing outside git, or before the first commit. */
export async function headCommit(folder: string): Promise<string | undefined> {
	if (!isInRepository(folder)) return undefined;
	const commit = await resolveCommit(folder, 'HEAD');
	// A damaged branch looks like one with no commits, but only the damaged one makes this command fail.
	if (!commit) await gitLines(folder, ['symbolic-ref', 'HEAD']);
	return commit;
}

export const findBranchTip = (folder: string, branch: string) => resolveCommit(folder, `refs/heads/${branch}`);

/** Where the branch stood on `origin` at the last fetch. */
export const findRemoteTip = (folder: string, branch: string) => resolveCommit(folder, `refs/remotes/origin/${branch}`);

export const branchExists = async (folder: string, branch: string) =>
	(await findBranchTip(folder, branch)) !== undefined;

export async function findDefaultBranch(folder: string): Promise<string | undefined> {
	if (!isInRepository(folder)) return undefined;
	const remoteHead = await askGit(folder, ['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD']);
	if (remoteHead) return remoteHead.replace('refs/remotes/origin/', '');
	for (const name of ['main', 'master', 'trunk']) {
		if (await branchExists(folder, name)) return name;
	}
	return undefined;
}

export async function isValidBranchName(folder: string, branch: string): Promise<boolean> {
	// Git allows these in a reference, but not as the name of a branch.
	if (branch.startsWith('-') || branch === 'HEAD') return false;
	return (await askGit(folder, ['check-ref-format', `refs/heads/${branch}`])) !== undefined;
}

export async function hasRemote(folder: string): Promise<boolean> {
	if (!tryStat(folder)) throw gitFailed('remote', folder, {reason: 'the folder is gone'});
	return isInRepository(folder) && (await gitLines(folder, ['remote'])).length > 0;
}
