import {ForklineError} from '../../errors.js';
import {findCheckout} from '../../git/checkout.js';
import {readBranchChanges, readBranchPatch, readUncommittedChanges, readUncommittedPatch} from '../../git/diff.js';
import {readStatus} from '../../git/status.js';
import type {Session} from '../../model/sessions/session.js';
import {tryStat} from '../../system/files.js';

const findWorktree = ({cwd}: Session) => (tryStat(cwd) ? findCheckout(cwd)?.top : undefined);

/** Nothing where the count is not known: outside git, or when git fails. */
export async function countDirtyFiles(session: Session): Promise<number | undefined> {
	const top = findWorktree(session);
	if (!top) return undefined;
	const status = await readStatus(top).catch(() => undefined);
	return status?.dirty.length;
}

function requireWorktree(session: Session): string {
	const top = findWorktree(session);
	if (top) return top;
	if (!tryStat(session.cwd))
		throw new ForklineError('no-git', `the session's folder is gone: ${session.cwd}`, 'see its branch with git');
	throw new ForklineError(
		'no-git',
		`"${session.name}" is not in a repository that git can read`,
		'run `forkline doctor`',
	);
}

/** The changes in a session's worktree, as lines of patches: those not committed, and with `committed` its branch's too. */
export async function readDiff(session: Session, committed: boolean) {
	const top = requireWorktree(session);
	const lines = await readUncommittedPatch(top);
	return {lines, branch: committed ? await readBranchPatch(top) : undefined};
}

/** The same changes file by file, with the branch's commits. `dirty` is what `countDirtyFiles` would say. */
export async function readChanges(session: Session) {
	const top = requireWorktree(session);
	const [{dirty, files}, branch] = await Promise.all([readUncommittedChanges(top), readBranchChanges(top)]);
	return {dirty, uncommitted: files, branch: branch ?? null};
}
