import {ForklineError} from '../../errors.js';
import {findCheckout} from '../../git/checkout.js';
import {branchPatch, uncommittedPatch} from '../../git/patches.js';
import {readStatus} from '../../git/snapshot.js';
import type {Session} from '../../model/sessions/session.js';
import {tryStat} from '../../system/files.js';

const worktreeOf = ({cwd}: Session) => (tryStat(cwd) ? findCheckout(cwd)?.top : undefined);

export async function countDirtyFiles(session: Session): Promise<number | undefined> {
	const top = worktreeOf(session);
	return top ? (await readStatus(top).catch(() => undefined))?.dirty.length : undefined;
}

/** The changes in a session's worktree, as lines of patches: those not committed, and with `committed` its branch's too. */
export async function readDiff(session: Session, committed: boolean) {
	const top = worktreeOf(session);
	const lines = top && (await uncommittedPatch(top).catch(() => undefined));
	if (top && lines) return {lines, branch: committed ? await branchPatch(top) : undefined};
	throw new ForklineError(
		'no-git',
		`"${session.name}" is not in a repository that git can read`,
		'run `forkline doctor`',
	);
}
