import {commitsBetween, filesBetween, isAncestor} from '../../git/history.js';
import type {Snapshot} from '../../git/snapshot.js';
import {count} from '../../text/template.js';
import {askGit, gitFailureWords} from '../ask-git.js';
import type {RecordedRepository} from '../sidecar-repository.js';
import {isMovedByOperation, judgeOperation} from './operation-drift.js';
import {isSameRepository} from './same-repository.js';
import {listChangedInTree} from './tree-drift.js';
import type {Reason} from './verdicts.js';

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

async function findForwardDrift(worktree: string, from: string | null, to: string): Promise<Drift> {
	const commits = await commitsBetween(worktree, from, to);
	const files = from ? ((await filesBetween(worktree, from, to)) ?? []) : [];
	const text = `HEAD moved forward by ${count(commits.length, 'commit')}: ${joinSome(commits, '; ')}`;
	return {reasons: [{verdict: 'drifted', text: text + describeChanges(files)}], commits, files};
}

async function findSidewaysDrift(worktree: string, from: string, to: string): Promise<Drift> {
	const files = await filesBetween(worktree, from, to);
	const text = `HEAD moved from ${from.slice(0, 7)} to ${to.slice(0, 7)}${describeChanges(files ?? [])}`;
	return {...onlyReason({verdict: 'drifted', text}), files: files ?? [], isUnknown: !files};
}

async function findCommitDrift(then: RecordedRepository, now: Snapshot): Promise<Drift> {
	const {head: from} = then;
	const {head: to, worktree} = now;
	const wasNotKnown = (then.lostFolder !== undefined || then.switchedTo !== undefined) && !from;
	if (from === to || wasNotKnown) return noDrift;
	if (to && (!from || (await isAncestor(worktree, from, to)))) return findForwardDrift(worktree, from, to);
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
	{writtenAt, ownBranch}: {writtenAt: number; ownBranch?: string},
): Promise<Drift> {
	const isSame = await askGit(() => isSameRepository(then, now));
	if (!isSame.ok) return unknownDrift(isSame.reason);
	if (!isSame.value) return onlyReason(describeOtherRepository(then, now));

	const history = await askGit(() => findCommitDrift(then, now));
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
