import {gitLines} from './git.js';

export const resolveCommit = async (folder: string, reference: string) =>
	(await gitLines(folder, ['rev-parse', '--verify', '--quiet', `${reference}^{commit}`]))?.[0];

export const branchExists = async (folder: string, branch: string) =>
	(await resolveCommit(folder, `refs/heads/${branch}`)) !== undefined;

export async function defaultBranch(folder: string): Promise<string | undefined> {
	const remote = (await gitLines(folder, ['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD']))?.[0]?.replace(
		'refs/remotes/origin/',
		'',
	);
	if (remote) return remote;
	for (const name of ['main', 'master', 'trunk']) if (await branchExists(folder, name)) return name;
	return undefined;
}
