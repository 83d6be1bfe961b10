/** From this version on, `git worktree repair` can follow a checkout that has moved together with its worktrees. */
const oldestGit = '2.31.0';

/** From this version on, gh tells apart checks of one name in different workflows. */
const oldestGh = '2.14.0';

export const parseVersion = (output: string) => /\d+\.\d+\.\d+/.exec(output)?.[0];

/** A sentence if the program is older than Forkline needs. A version that cannot be read is not called old. */
export function describeIfTooOld(program: 'git' | 'gh', output: string): string | undefined {
	const version = parseVersion(output);
	const oldest = program === 'git' ? oldestGit : oldestGh;
	if (!version) return undefined;
	const needed = oldest.split('.').map(Number);
	const differences = version.split('.').map((part, index) => Number(part) - (needed[index] ?? 0));
	const isOlder = (differences.find(difference => difference !== 0) ?? 0) < 0;
	return isOlder ? `${program} ${version} is too old; Forkline needs ${oldest} or later` : undefined;
}
