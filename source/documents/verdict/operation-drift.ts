// How a rebase, merge or the like has gone on since a document was written.
import {isAncestor} from '../../git/history.js';
import type {Operation} from '../../git/operation.js';
import type {Snapshot} from '../../git/snapshot.js';
import type {RecordedRepository} from '../sidecar-repository.js';
import type {Reason} from './verdicts.js';

const describe = ({kind, branch}: Operation) => (branch ? `git ${kind} of ${branch}` : `git ${kind}`);

function isStillInProgress({operation: then}: RecordedRepository, {operation: now}: Snapshot): boolean {
	if (!then || !now) return false;
	return then.kind === now.kind && then.start === now.start && then.onto === now.onto;
}

function describeEnd(operation: Operation, then: RecordedRepository, now: Snapshot): string {
	const during = `it was written during a ${describe(operation)}`;
	if (then.worktree !== now.worktree) return `${during}, in ${then.worktree}`;
	const isBack = now.head === (operation.start ?? then.head);
	return `${during}, which has since ended${isBack ? ', with HEAD where it began' : ''}`;
}

export function judgeOperation(then: RecordedRepository, now: Snapshot): Reason[] {
	const reasons: Reason[] = [];
	const goesOn = isStillInProgress(then, now);
	if (then.operation && !goesOn) reasons.push({verdict: 'drifted', text: describeEnd(then.operation, then, now)});
	if (now.operation) {
		// An older sidecar does not say whether the operation had begun.
		const isNew = !goesOn && then.operation !== undefined;
		reasons.push({verdict: isNew ? 'drifted' : 'fresh', text: `a ${describe(now.operation)} is in progress`});
	}
	return reasons;
}

/** Whether going on with the recorded operation, or aborting it, can have taken HEAD to where it is. */
export async function isMovedByOperation(then: RecordedRepository, now: Snapshot): Promise<boolean> {
	if (!then.operation || !now.head) return false;
	if (then.operation.kind === 'bisect' || isStillInProgress(then, now)) return true;
	for (const base of [then.operation.onto, then.operation.start]) {
		if (base && (await isAncestor(now.worktree, base, now.head))) return true;
	}
	return false;
}
