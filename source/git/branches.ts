import {gitLines} from './git.js';

export const tipOf = async (folder: string, reference: string) =>
	(await gitLines(folder, ['rev-parse', '--verify', '--quiet', `${reference}^{commit}`]))?.[0];

export const branchExists = async (folder: string, branch: string) =>
	(await tipOf(folder, `refs/heads/${branch}`)) !== undefined;

export async function defaultBranch(folder: string): Promise<string | undefined> {
	const remote = (await gitLines(folder, ['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD']))?.[0]?.replace(
		'refs/remotes/origin/',
		'',
	);
	if (remote) return remote;
	for (const name of ['main', 'master', 'trunk']) if (await branchExists(folder, name)) return name;
	return undefined;
}

/** The worktree that has a branch checked out. */
export async function worktreeOn(folder: string, branch: string): Promise<string | undefined> {
	const lines = (await gitLines(folder, ['worktree', 'list', '--porcelain'])) ?? [];
	const at = lines.indexOf(`branch refs/heads/${branch}`);
	return lines.findLast((line, index) => index < at && line.startsWith('worktree '))?.slice('worktree '.length);
}
