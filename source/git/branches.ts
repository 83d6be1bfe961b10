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

const readSetting = (folder: string, name: string) => askGit(folder, ['config', '--get', name]);

/** The remotes, with the one that git would choose first. */
async function rankRemotes(folder: string): Promise<string[]> {
	const [all, chosen, cloned] = await Promise.all([
		gitLines(folder, ['remote']),
		readSetting(folder, 'checkout.defaultRemote'),
		readSetting(folder, 'clone.defaultRemoteName'),
	]);
	return [...new Set([chosen, 'origin', cloned, ...all])].filter(name => name !== undefined);
}

/** The remote that `git push` would choose for a branch. */
export async function findPushRemote(folder: string, branch: string): Promise<string | undefined> {
	const names = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`];
	const [all, ...chosen] = await Promise.all([
		gitLines(folder, ['remote']),
		...names.map(name => readSetting(folder, name)),
	]);
	return [...chosen, ...(await rankRemotes(folder))].find(name => name !== undefined && all.includes(name));
}

/** The address of the first remote that has one. */
export async function findRemoteAddress(folder: string): Promise<string | undefined> {
	for (const remote of await rankRemotes(folder)) {
		const address = await readSetting(folder, `remote.${remote}.url`);
		if (address) return address;
	}
	return undefined;
}

/** Where a branch stood on each remote at the last fetch. */
export async function listRemoteBranches(folder: string, branch: string): Promise<{reference: string; tip: string}[]> {
	if (!isInRepository(folder)) return [];
	const references = (await rankRemotes(folder)).map(remote => `refs/remotes/${remote}/${branch}`);
	const tips = await Promise.all(references.map(reference => resolveCommit(folder, reference)));
	return references.flatMap((reference, index) => (tips[index] ? [{reference, tip: tips[index]}] : []));
}

export const findRemoteTip = async (folder: string, branch: string) =>
	(await listRemoteBranches(folder, branch))[0]?.tip;

export const branchExists = async (folder: string, branch: string) =>
	(await findBranchTip(folder, branch)) !== undefined;

export async function findDefaultBranch(folder: string): Promise<string | undefined> {
	if (!isInRepository(folder)) return undefined;
	for (const remote of await rankRemotes(folder)) {
		const head = await askGit(folder, ['symbolic-ref', '--quiet', `refs/remotes/${remote}/HEAD`]);
		if (head) return head.replace(`refs/remotes/${remote}/`, '');
	}
	for (const name of [(await readSetting(folder, 'init.defaultBranch')) || 'main', 'main', 'master', 'trunk']) {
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
