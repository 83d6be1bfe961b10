// Runs the git commands that change a repository.
import type {SimpleGitOptions} from 'simple-git';
import {explain} from '../errors.js';
import {logChild} from '../system/debug-log.js';
import {gitEnvironment} from './environment.js';
import {gitFailed, gitTimeout, noOptionalLocks} from './git.js';

/** simple-git passes on only the variables and settings that it is told of. These are the user's own, as in their shell. */
function allowUsersSettings(): Partial<SimpleGitOptions> {
	const env = gitEnvironment();
	const names = Object.keys(env);
	return {
		allowEnvironment: names,
		allowConfig: names.filter(name => name.startsWith('GIT_CONFIG_KEY_')).flatMap(name => env[name] ?? []),
		unsafe: {allowUnsafeConfigEnvCount: env.GIT_CONFIG_PARAMETERS !== undefined},
	};
}

/** By itself, simple-git takes a git that was killed, or that failed without a word, for one that succeeded. */
const judgeExit: SimpleGitOptions['errors'] = (error, {exitCode, stdErr}) => {
	if (exitCode === 0) return error;
	if (error instanceof Error && stdErr.length === 0) return error;
	const ending = exitCode > 0 ? `it exited with code ${exitCode}` : 'it was ended before it had finished';
	return Buffer.concat([...stdErr, Buffer.from(`\n${ending}`)]);
};

/** These commands may take long, so they are ended only after a silence. */
export async function changeWorktrees(folder: string, change: 'add' | 'remove', args: string[]): Promise<void> {
	const {simpleGit} = await import('simple-git');
	const action = `worktree ${change}`;
	const logEnd = logChild('git', action);
	try {
		const git = simpleGit({
			baseDir: folder,
			binary: ['git', noOptionalLocks],
			timeout: {block: gitTimeout},
			errors: judgeExit,
			...allowUsersSettings(),
		});
		await git.raw(['worktree', change, ...args]);
		logEnd();
	} catch (error) {
		logEnd('it failed');
		throw gitFailed(action, folder, {reason: explain(error).message});
	}
}
