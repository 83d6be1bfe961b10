import {explain} from '../errors.js';
import {fail, type Result, succeed} from '../system/run.js';
import {findCheckout} from './checkout.js';
import {type DirtyFile, readDirtyFiles} from './file-state.js';
import {gitLines} from './git.js';
import {type Operation, readOperation} from './operation.js';
import {isConflicted, readFullStatus} from './status.js';

export type Snapshot = {
	worktree: string;
	/** During a rebase or a bisect, the branch that it began on. */
	branch: string | null;
	head: string | null;
	upstream: string | null;
	rootCommits: string[];
	recentCommits: string[];
	dirty: DirtyFile[];
	operation: Operation | null;
	conflicted: string[];
};

/** With `--ignore-missing`, a branch that has no commits gives empty lists. */
export async function readHistoryEnds(top: string, tip: string) {
	const [rootCommits, recentCommits] = await Promise.all([
		gitLines(top, ['rev-list', '--ignore-missing', '--max-parents=0', tip, '--']),
		gitLines(top, ['log', '--ignore-missing', '-5', '--format=%h %s', tip, '--']),
	]);
	return {rootCommits, recentCommits};
}

/** The state of the worktree that a folder is in; nothing outside git. It throws if git fails. */
export async function takeSnapshot(cwd: string): Promise<Snapshot | undefined> {
	const checkout = findCheckout(cwd);
	if (!checkout) return undefined;
	const worktree = checkout.top;
	// A damaged branch seems to have no history, but reading the status notices it.
	const [status, history] = await Promise.all([readFullStatus(worktree), readHistoryEnds(worktree, 'HEAD')]);
	const operation = readOperation(checkout.gitFolder) ?? null;
	return {
		...status,
		...history,
		worktree,
		branch: status.branch ?? operation?.branch ?? null,
		dirty: await readDirtyFiles(worktree, status.dirty),
		operation,
		conflicted: status.dirty.filter(isConflicted).map(({path}) => path),
	};
}

/** The same, for a caller that goes on when git fails. */
export async function tryTakeSnapshot(cwd: string): Promise<Result<Snapshot | undefined>> {
	try {
		return succeed(await takeSnapshot(cwd));
	} catch (error) {
		return fail(explain(error).message);
	}
}
