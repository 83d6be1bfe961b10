import {type SimpleGit, simpleGit} from 'simple-git';

/** Optional locks are off, so that looking at a repository never gets in the way of a session that works in it. */
export function gitIn(folder: string): SimpleGit {
	return simpleGit({baseDir: folder, binary: ['git', '--no-optional-locks'], timeout: {block: 60_000}});
}

/** The lines that a git command prints; nothing if it fails. */
export async function gitLines(folder: string, args: string[], separator = '\n'): Promise<string[] | undefined> {
	try {
		return (await gitIn(folder).raw(args)).split(separator).filter(Boolean);
	} catch {
		return undefined;
	}
}

export async function gitVersion(): Promise<string | undefined> {
	const {installed, major, minor, patch} = await gitIn('/').version();
	return installed ? `${major}.${minor}.${patch}` : undefined;
}

/** Nothing outside git, or before the first commit. */
export const headCommit = (folder: string) =>
	gitIn(folder)
		.revparse(['--verify', 'HEAD'])
		.catch(() => undefined);
