import {type ReadyWorktree, type WorktreeRequest, withWorktree} from '../../git/make-worktree.js';
import {readJournal} from '../../model/journal.js';
import {runningSessions} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {findSetupCommand, runSetupCommand} from './command.js';

/** `withWorktree`, with the project's set-up. After a failure, a worktree in which a session runs is not removed. */
export function withReadyWorktree<Result>(
	project: Project,
	request: WorktreeRequest,
	use: (worktree: ReadyWorktree) => Promise<Result>,
): Promise<Result> {
	const argv = findSetupCommand(project);
	const setUp = argv && ((top: string) => runSetupCommand({project, branch: request.branch, argv}, top));
	const isInUse = (path: string) =>
		runningSessions(readJournal(project)).some(session => `${session.cwd}/`.startsWith(`${path}/`));
	return withWorktree({...request, setUp, isInUse}, use);
}
