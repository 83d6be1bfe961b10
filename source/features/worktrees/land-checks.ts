// What stands in the way of a landing: in the worktree's sessions, in the worktree, and in the base's checkout.
import {ForklineError} from '../../errors.js';
import {listFilesInTheWay, type MergedFile} from '../../git/merge-effects.js';
import {readOperation} from '../../git/operation.js';
import {type ChangedFile, readFullStatus} from '../../git/status.js';
import {findUnsavedFiles, nameFiles} from '../../git/unsaved-work.js';
import {findRecord} from '../../git/worktrees.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {sessionView} from '../../tracker/views.js';
import {refuseIfPinned, unsavedWorkError} from './remove.js';

/** Only a session that is seen to be idle is stopped for a landing, and only if Forkline started it. */
export function refuseUnlessIdle(project: Project, session: Session, keep: boolean): void {
	const {name, status, host, agentLacks} = sessionView(project, session);
	const refuse = (state: string, hint: string) => new ForklineError('in-use', `"${name}" ${state}`, hint);
	if (status === 'ended') return;
	if (agentLacks.includes('status')) throw refuse('runs in the worktree, and may be working', 'stop it first');
	if (status === 'waiting') throw refuse('needs you, so its work may be unfinished', 'answer it, or stop it first');
	if (status !== 'idle') throw refuse(`is ${status} in the worktree`, 'wait for its turn to end, or stop it first');
	if (!host && !keep) throw refuse('runs in the worktree, in a terminal outside Forkline', 'exit it, or stop it first');
}

export function refuseMidOperation(top: string, code: string): void {
	const operation = readOperation(findRecord(top));
	if (!operation) return;
	throw new ForklineError(code, `${top} is in the middle of a git ${operation.kind}`, 'finish or abort that first');
}

/** Returns the ignored files and folders that would go. A worktree that is kept loses none, so they count only for a removal. */
export async function refuseUnsavedWork(path: string, keep: boolean): Promise<string[]> {
	const {uncommitted, irreplaceable, ignored} = await findUnsavedFiles(path);
	if (uncommitted.length > 0) throw unsavedWorkError(path, uncommitted, 'commit it, or delete it yourself');
	if (keep) return [];
	const hint = 'git overlooks it, so it would be lost: move, delete or undo it, or add `--keep`';
	if (irreplaceable.length > 0) throw unsavedWorkError(path, irreplaceable, hint);
	await refuseIfPinned(path);
	return ignored;
}

export async function refuseChangedBase(checkout: string, files: MergedFile[]): Promise<void> {
	refuseMidOperation(checkout, 'base-has-changes');
	const {dirty} = await readFullStatus(checkout);
	const merged = new Set(files.map(({path}) => path));
	const isInTheWay = ({status, path, mark}: ChangedFile) =>
		status === '.M' && mark ? merged.has(path) : status !== '??';
	const changed = dirty.filter(isInTheWay).map(({path}) => path);
	if (changed.length === 0) return;
	const cause = `the base's checkout, ${checkout}, has changes: ${nameFiles(changed)}`;
	throw new ForklineError('base-has-changes', cause, 'commit or stash them, then land again');
}

export async function refuseFilesInTheWay(checkout: string, files: MergedFile[]): Promise<void> {
	const inTheWay = await listFilesInTheWay(checkout, files);
	if (inTheWay.length === 0) return;
	const cause = `landing would overwrite files in ${checkout} that git does not track: ${nameFiles(inTheWay)}`;
	throw new ForklineError('base-has-changes', cause, 'move them away, then land again');
}
