// Runs the git commands that change a repository.
import {explain} from '../errors.js';
import {logChild} from '../system/debug-log.js';
import {gitFailed, gitTimeout, noOptionalLocks} from './git.js';

/** These commands may take long, so they are ended only after a silence. simple-git hides the GIT_ variables itself. */
export async function changeWorktrees(folder: string, change: 'add' | 'remove', args: string[]): Promise<void> {
	const {simpleGit} = await import('simple-git');
	const action = `worktree ${change}`;
	const logEnd = logChild('git', action);
	try {
		const git = simpleGit({baseDir: folder, binary: ['git', noOptionalLocks], timeout: {block: gitTimeout}});
		await git.raw(['worktree', change, ...args]);
		logEnd();
	} catch (error) {
		logEnd('it failed');
		throw gitFailed(action, folder, {reason: explain(error).message});
	}
}
