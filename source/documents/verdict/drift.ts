// How a worktree differs from what a sidecar recorded: its repository, branch, commits, operation and uncommitted files.

import {realpathSync} from 'node:fs';
import {dirname, join, resolve} from 'node:path';
import {type DirtyFile, hasLaterEdit, isInnerRepository, isSameState, readFileState} from '../../git/file-state.js';
import {type Advance, commitExists, commitsBetween, filesBetween, isAncestor, isShallow} from '../../git/history.js';
import {digestAddress, readIdentity} from '../../git/identity.js';
import type {Operation} from '../../git/operation.js';
import type {Snapshot} from '../../git/snapshot.js';
import {attempt, tryStat} from '../../system/files.js';
import {count} from '../../text/template.js';
import type {RecordedRepository} from '../sidecar.js';
import {gitFailureWords, tryGit} from '../try-git.js';
import type {Survey} from './survey.js';
import type {Reason} from './verdicts.js';

/** Deepening a clone or rewriting its history changes the root commits, so other signs count too. */
async function isSameRepository(then: RecordedRepository, now: Snapshot): Promise<boolean> {
	if (then.rootCommits.length === 0 || then.head === now.head) return true;
	if (then.rootCommits.some(root => now.rootCommits.includes(root))) return true;

	const {gitFolder, origin} = await readIdentity(now.worktree);
	if (gitFolder && gitFolder === then.identity?.gitFolder) return true;
	if (origin && [then.identity?.origin, digestAddress(then.root)].includes(origin)) return true;
	for (const commit of [then.head, ...then.rootCommits]) {
		if (commit && (await commitExists(now.worktree, commit))) return true;
	}
	// A shallow clone does not have its true root commit, so only its origin can show that it is another.
	const hasOtherOrigin = origin !== undefined && then.identity?.origin !== undefined;
	return !hasOtherOrigin && (await isShallow(now.worktree));
}

const nameOperation = ({kind, branch}: Operation) => (branch ? `git ${kind} of ${branch}` : `git ${kind}`);

function isStillInProgress({operation: then}: RecordedRepository, {operation: now}: Snapshot): boolean {
	if (!then || !now) return false;
	return then.kind === now.kind && then.start === now.start && then.onto === now.onto;
}

function describeEnd(operation: Operation, then: RecordedRepository, now: Snapshot): string {
	const during = `it was written during a ${nameOperation(operation)}`;
	if (then.worktree !== now.worktree) return `${during}, in ${then.worktree}`;
	const isBack = now.head === (operation.start ?? then.head);
	return `${during}, which has since ended${isBack ? ', with HEAD where it began' : ''}`;
}

function judgeOperation(then: RecordedRepository, now: Snapshot): Reason[] {
	const reasons: Reason[] = [];
	const goesOn = isStillInProgress(then, now);
	if (then.operation && !goesOn) reasons.push({verdict: 'drifted', text: describeEnd(then.operation, then, now)});
	if (now.operation) {
		// An older sidecar does not say whether the operation had begun.
		const isNew = !goesOn && then.operation !== undefined;
		reasons.push({verdict: isNew ? 'drifted' : 'fresh', text: `a ${nameOperation(now.operation)} is in progress`});
	}
	return reasons;
}

/** Whether going on with the recorded operation, or aborting it, can have taken HEAD to where it is. */
async function isMovedByOperation(then: RecordedRepository, now: Snapshot): Promise<boolean> {
	if (!then.operation || !now.head) return false;
	if (then.operation.kind === 'bisect' || isStillInProgress(then, now)) return true;
	for (const base of [then.operation.onto, then.operation.start]) {
		if (base && (await isAncestor(now.worktree, base, now.head))) return true;
	}
	return false;
}

/** An older sidecar holds nothing of what was in a submodule, so the times of its files must do. */
async function hasUnrecordedEdit({path, detail}: DirtyFile, top: string, writtenAt: number): Promise<boolean> {
	if (detail || !isInnerRepository(top, path)) return false;
	const answer = await tryGit(() => hasLaterEdit(join(top, path), writtenAt));
	return answer.ok && answer.value;
}

/** A sidecar may come from anywhere, so no path in it is followed out of the worktree, by `..` or through a link. */
function leadsOutside(top: string, path: string): boolean {
	const folder = dirname(resolve(top, path));
	const follow = (each: string) => `${attempt(() => realpathSync(each)) ?? each}/`;
	return (
		!`${folder}/`.startsWith(`${top}/`) || (tryStat(folder) !== undefined && !follow(folder).startsWith(follow(top)))
	);
}

/** Files that are not what they were, be they dirty then, now, or both. */
async function listChangedInTree(then: RecordedRepository, now: Snapshot, writtenAt: number): Promise<string[]> {
	// A name that was redacted in the sidecar can still be known by its content.
	const redacted = then.dirty.filter(({path}) => path.includes('[redacted '));
	const dirtyThen = new Set(then.dirty.map(({path}) => path));
	const added = now.dirty.filter(file => !dirtyThen.has(file.path) && !redacted.some(old => isSameState(old, file)));

	const dirtyNow = new Map(now.dirty.map(file => [file.path, file]));
	const stillConflicted = new Set(now.conflicted);
	const resolved = new Set(then.conflicted?.filter(path => !stillConflicted.has(path)));
	const changed: DirtyFile[] = [];
	for (const file of then.dirty.filter(each => !redacted.includes(each))) {
		if (leadsOutside(now.worktree, file.path)) continue;
		const state = dirtyNow.get(file.path) ?? (await readFileState(now.worktree, file.path));
		const differs = resolved.has(file.path) || !isSameState(file, state);
		if (differs || (await hasUnrecordedEdit(file, now.worktree, writtenAt))) changed.push(file);
	}
	return [...changed, ...added].map(({path}) => path);
}

/** `isUnknown` means that git failed, so more may have changed than is listed. */
export type Drift = {reasons: Reason[]; commits: string[]; files: string[]; isUnknown?: boolean};

export const noDrift: Drift = {reasons: [], commits: [], files: []};

export const onlyReason = (reason: Reason): Drift => ({...noDrift, reasons: [reason]});

export function unknownDrift(gitsReason: string): Drift {
	const text = gitFailureWords('what has changed', gitsReason);
	return {...onlyReason({verdict: 'stale', text}), isUnknown: true};
}

const mostListed = 20;

function joinSome(items: readonly string[], separator: string): string {
	const more = items.length > mostListed ? `, and ${items.length - mostListed} more` : '';
	return items.slice(0, mostListed).join(separator) + more;
}

const describeChanges = (files: string[]) => (files.length > 0 ? `; changing ${joinSome(files, ', ')}` : '');

/** Null if `from` is no ancestor. */
async function findAdvance(worktree: string, from: string | null, to: string): Promise<Advance | null> {
	if (from && !(await isAncestor(worktree, from, to))) return null;
	const commits = await commitsBetween(worktree, from, to);
	return {commits, files: from ? ((await filesBetween(worktree, from, to)) ?? []) : []};
}

function describeAdvance({commits, files}: Advance): Drift {
	const text = `HEAD moved forward by ${count(commits.length, 'commit')}: ${joinSome(commits, '; ')}`;
	return {reasons: [{verdict: 'drifted', text: text + describeChanges(files)}], commits, files};
}

async function findSidewaysDrift(worktree: string, from: string, to: string): Promise<Drift> {
	const files = await filesBetween(worktree, from, to);
	const text = `HEAD moved from ${from.slice(0, 7)} to ${to.slice(0, 7)}${describeChanges(files ?? [])}`;
	return {...onlyReason({verdict: 'drifted', text}), files: files ?? [], isUnknown: !files};
}

async function findCommitDrift(then: RecordedRepository, now: Snapshot, survey?: Survey): Promise<Drift> {
	const {head: from} = then;
	const {head: to, worktree} = now;
	const wasNotKnown = (then.lostFolder !== undefined || then.switchedTo !== undefined) && !from;
	if (from === to || wasNotKnown) return noDrift;
	const advance =
		from && survey?.advances.has(from) ? survey.advances.get(from) : to && (await findAdvance(worktree, from, to));
	if (advance) return describeAdvance(advance);
	if (from && to && (await isMovedByOperation(then, now))) return findSidewaysDrift(worktree, from, to);
	return onlyReason({verdict: 'conflict', text: `its HEAD ${from?.slice(0, 7)} is no ancestor of this HEAD`});
}

const describeBranch = (branch: string | null) => (branch ? `branch ${branch}` : 'a detached HEAD');

function judgeBranch(then: RecordedRepository, now: Snapshot, ownBranch: string | undefined): Reason[] {
	if (then.branch === now.branch || now.branch === ownBranch) return [];
	// An older sidecar records no branch during a rebase or a bisect.
	if (then.operation === undefined && !then.branch && now.operation?.branch) return [];
	const branchThen = then.lostFolder && !then.branch ? 'no known branch' : describeBranch(then.branch);
	const subject = then.switchedTo === undefined ? 'it was written' : 'its conversation was';
	return [{verdict: 'conflict', text: `${subject} on ${branchThen}, and this is ${describeBranch(now.branch)}`}];
}

/** A reason for each submodule or nested repository that git could not look into, then or now. */
function judgeUnseenFolders(then: RecordedRepository, now: Snapshot): Reason[] {
	const unseen = new Map<string, string>();
	for (const {path, gitFailure} of [...then.dirty, ...now.dirty]) if (gitFailure) unseen.set(path, gitFailure);
	return [...unseen].map(([path, reason]) => ({
		verdict: 'stale',
		text: gitFailureWords(`what has changed in ${path}`, reason),
	}));
}

function describeOtherRepository(then: RecordedRepository, now: Snapshot): Reason {
	const rootThen = then.rootCommits[0]?.slice(0, 7);
	const rootNow = now.rootCommits[0]?.slice(0, 7) ?? 'any here';
	const text = `it was written in another repository: its root commit is ${rootThen}, not ${rootNow}`;
	return {verdict: 'wrong-repository', text};
}

/** How a worktree differs from what a sidecar recorded. `ownBranch` is one that the fork itself made. */
export async function findDrift(
	then: RecordedRepository,
	now: Snapshot,
	{writtenAt, ownBranch, survey}: {writtenAt: number; ownBranch?: string; survey?: Survey},
): Promise<Drift> {
	const isSame = await tryGit(() => isSameRepository(then, now));
	if (!isSame.ok) return unknownDrift(isSame.reason);
	if (!isSame.value) return onlyReason(describeOtherRepository(then, now));

	const history = await tryGit(() => findCommitDrift(then, now, survey));
	const committed = history.ok ? history.value : unknownDrift(history.reason);
	const unseen = judgeUnseenFolders(then, now);
	const reasons = [...judgeBranch(then, now, ownBranch), ...judgeOperation(then, now), ...committed.reasons, ...unseen];
	const inTree = await listChangedInTree(then, now, writtenAt);
	if (inTree.length > 0)
		reasons.push({verdict: 'drifted', text: `the working tree differs in ${joinSome(inTree, ', ')}`});
	return {
		reasons,
		commits: committed.commits,
		files: [...new Set([...committed.files, ...inTree])],
		isUnknown: committed.isUnknown || unseen.length > 0,
	};
}
