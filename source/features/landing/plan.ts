// Works out what a landing would do and what stands in its way, and changes nothing.

import {ForklineError} from '../../errors.js';
import {findBranchTip} from '../../git/branches.js';
import {commitsBetween} from '../../git/history.js';
import {undoAbandonedMerge} from '../../git/merge.js';
import {readOperation} from '../../git/operation.js';
import {type ChangedFile, readFullStatus} from '../../git/status.js';
import {
	isSquashedInto,
	listFilesInTheWay,
	listMergeBases,
	listMergedFiles,
	type MergedFile,
	tryMerge,
} from '../../git/trial-merge.js';
import {findUnsavedFiles, nameFiles} from '../../git/unsaved-work.js';
import {findRecord, listWorktrees, readBaseBranch, type Worktree} from '../../git/worktrees.js';
import {type Hint, hint, runStep} from '../../hints.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {sessionView} from '../../tracker/views.js';
import {refuseDraft} from '../sessions/draft.js';
import {findOwnWorktree, listRunningIn, refuseIfInUse, refuseIfPinned, unsavedWorkError} from '../worktrees/remove.js';
import {stopIt} from '../worktrees/text.js';

/** Only a session that is seen to be idle is stopped for a landing, and only if Forkline started it. */
export function refuseUnlessIdle(project: Project, session: Session, keep: boolean): void {
	const {name, status, host, agentLacks} = sessionView(project, session);
	const refuse = (state: string, next: Hint) => new ForklineError('in-use', `"${name}" ${state}`, next);
	if (status === 'ended') return;
	if (agentLacks.includes('status')) throw refuse('runs in the worktree, and may be working', hint`${stopIt}`);
	if (status === 'waiting') throw refuse('needs you, so its work may be unfinished', hint`answer it, or ${stopIt}`);
	if (status !== 'idle') throw refuse(`is ${status} in the worktree`, hint`wait for its turn to end, or ${stopIt}`);
	if (!host && !keep) throw refuse('runs in the worktree, in a terminal outside Forkline', hint`exit it, or ${stopIt}`);
}

function refuseMidOperation(top: string, code: string): void {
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

async function refuseChangedBase(checkout: string, files: MergedFile[]): Promise<void> {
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

async function refuseFilesInTheWay(checkout: string, files: MergedFile[]): Promise<void> {
	const inTheWay = await listFilesInTheWay(checkout, files);
	if (inTheWay.length === 0) return;
	const cause = `landing would overwrite files in ${checkout} that git does not track: ${nameFiles(inTheWay)}`;
	throw new ForklineError('base-has-changes', cause, 'move them away, then land again');
}

export type LandingPlan = {
	worktree: Worktree;
	branch: string;
	tip: string;
	base: string;
	baseTip: string;
	/** Where the base is checked out, if anywhere. */
	checkout: string | null;
	/** Each commit's short hash and subject, newest first. */
	commits: string[];
	files: MergedFile[];
	/** What a trial merge gives. There is none if it has conflicts. */
	tree: string | null;
	/** The files that are sure to conflict. */
	conflicts: string[];
	/** The files that conflict in the trial, but that the user's drivers and settings may resolve in the real merge. */
	possibleConflicts: string[];
	/** The ignored files and folders that go with the worktree. */
	ignored: string[];
	/** The idle sessions in the worktree. */
	sessions: {id: string; name: string; takesMessages: boolean; takesLines: boolean; hasBackground: boolean}[];
	/** The names of the sessions in the base's checkout, whose files will change. */
	baseSessions: string[];
};

async function findEnds({path, branch}: Worktree) {
	refuseMidOperation(path, 'has-work');
	const tip = branch && (await findBranchTip(path, branch));
	if (!branch || !tip)
		throw new ForklineError('no-branch', `${path} is on no branch`, 'check out a branch there first');
	const base = readBaseBranch(path);
	const baseTip = base && (await findBranchTip(path, base));
	const refuse = (cause: string) => new ForklineError('no-base', cause, 'merge it yourself, with `git merge`');
	if (!base) throw refuse(`${branch} has no base: its worktree was not made from a branch`);
	if (!baseTip) throw refuse(`the base of ${branch}, ${base}, no longer exists`);
	const [start] = await listMergeBases(path, baseTip, tip);
	if (!start) throw refuse(`${branch} shares no history with its base, ${base}`);
	return {branch, tip, base, baseTip, start};
}

function describeSession(project: Project, session: Session): LandingPlan['sessions'][number] {
	const {id, name, takesMessages, takesLines, background} = sessionView(project, session);
	return {id, name, takesMessages, takesLines, hasBackground: background.length > 0};
}

/** It throws for all that refuses a landing, but for a conflict, which is in the plan. Call it under the landing's lock. */
export async function makePlan(project: Project, query: string, keep: boolean): Promise<LandingPlan> {
	const worktree = await findOwnWorktree(project, query, 'land');
	const {path} = worktree;
	const sessions = await refuseIfInUse(project, path, session => refuseUnlessIdle(project, session, keep));
	for (const session of keep ? [] : sessions) await refuseDraft(project, session);
	const {start, ...ends} = await findEnds(worktree);
	const {branch, tip, base, baseTip} = ends;
	const ignored = await refuseUnsavedWork(path, keep);
	const checkout = (await listWorktrees(project.root)).find(each => each.branch === base)?.path ?? null;
	if (checkout) undoAbandonedMerge(checkout);

	const commits = await commitsBetween(path, baseTip, tip);
	const {tree, conflicts, isExact} = await tryMerge(checkout ?? path, baseTip, tip);
	const isCertain = isExact && checkout !== null;
	const isClean = tree !== undefined && conflicts.length === 0;
	const files = await (tree ? listMergedFiles(path, baseTip, tree) : listMergedFiles(path, start, tip));
	// A file whose driver was not run is as the base has it.
	const listed = new Set(files.map(file => file.path));
	for (const each of conflicts) if (!listed.has(each)) files.push({status: 'M', path: each});
	const isLanded =
		commits.length === 0 || ((!isClean || files.length === 0) && (await isSquashedInto(path, tip, baseTip)));
	if (isLanded) {
		const advice = hint`to remove its worktree, ${runStep('worktree remove', {name: branch, '--machine': false})}`;
		throw new ForklineError('nothing-to-land', `${branch} has nothing that ${base} lacks`, advice);
	}
	if (checkout) {
		await refuseChangedBase(checkout, files);
		await refuseFilesInTheWay(checkout, files);
	}
	return {
		worktree,
		...ends,
		checkout,
		commits,
		files,
		tree: isClean ? tree : null,
		conflicts: isCertain ? conflicts : [],
		possibleConflicts: isCertain ? [] : conflicts,
		ignored,
		sessions: sessions.map(session => describeSession(project, session)),
		baseSessions: checkout ? listRunningIn(project, checkout).map(({name}) => name) : [],
	};
}
