import {join} from 'node:path';
import {commitsBetween, filesBetween, isAncestor, isShallow} from '../../git/history.js';
import {fingerprintFile, type Snapshot} from '../../git/snapshot.js';
import {count} from '../../text/template.js';
import {askGit, gitFailureWords} from '../ask-git.js';
import type {Sidecar} from '../sidecar.js';
import type {Reason} from './verdicts.js';

type Recorded = NonNullable<Sidecar['repository']>;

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

/** Files whose content is not what it was, be they dirty then, now, or both. */
function listChangedInTree(then: Recorded, now: Snapshot): string[] {
	// A name that was redacted in the sidecar can still be known by its content.
	const redacted = then.dirty.filter(({path}) => path.includes('[redacted '));
	const redactedContents = new Set(redacted.map(({fingerprint}) => fingerprint));
	const dirtyThen = new Set(then.dirty.map(({path}) => path));
	const added = now.dirty.filter(file => !dirtyThen.has(file.path) && !redactedContents.has(file.fingerprint));

	const dirtyNow = new Map(now.dirty.map(({path, fingerprint}) => [path, fingerprint]));
	const readFingerprint = (path: string) => dirtyNow.get(path) ?? fingerprintFile(join(now.worktree, path));
	const changed = then.dirty.filter(
		file => !redacted.includes(file) && readFingerprint(file.path) !== file.fingerprint,
	);
	return [...changed, ...added].map(({path}) => path);
}

async function isAnotherRepository(then: Recorded, now: Snapshot): Promise<boolean> {
	if (then.rootCommits.length === 0) return false;
	if (then.rootCommits.some(root => now.rootCommits.includes(root))) return false;
	// A shallow clone does not have its true root commit.
	return !(await isShallow(now.worktree));
}

async function findCommitDrift({head: from}: Recorded, {head: to, worktree}: Snapshot): Promise<Drift> {
	if (from === to) return noDrift;
	const movedForward = to && (!from || (await isAncestor(worktree, from, to)));
	if (!movedForward)
		return onlyReason({verdict: 'conflict', text: `its HEAD ${from?.slice(0, 7)} is no ancestor of this HEAD`});
	const commits = await commitsBetween(worktree, from, to);
	const files = from ? ((await filesBetween(worktree, from, to)) ?? []) : [];
	const changing = files.length > 0 ? `; changing ${joinSome(files, ', ')}` : '';
	const text = `HEAD moved forward by ${count(commits.length, 'commit')}: ${joinSome(commits, '; ')}${changing}`;
	return {reasons: [{verdict: 'drifted', text}], commits, files};
}

const describeBranch = (branch: string | null) => (branch ? `branch ${branch}` : 'a detached HEAD');

/** How a worktree differs from what a sidecar recorded. `ownBranch` is one that the fork itself made. */
export async function findDrift(then: Recorded, now: Snapshot, ownBranch?: string): Promise<Drift> {
	const isAnother = await askGit(() => isAnotherRepository(then, now));
	if (!isAnother.ok) return unknownDrift(isAnother.reason);
	if (isAnother.value) {
		const rootThen = then.rootCommits[0]?.slice(0, 7);
		const rootNow = now.rootCommits[0]?.slice(0, 7) ?? 'any here';
		const text = `it was written in another repository: its root commit is ${rootThen}, not ${rootNow}`;
		return onlyReason({verdict: 'wrong-repository', text});
	}

	const reasons: Reason[] = [];
	if (then.branch !== now.branch && now.branch !== ownBranch) {
		const text = `it was written on ${describeBranch(then.branch)}, and this is ${describeBranch(now.branch)}`;
		reasons.push({verdict: 'conflict', text});
	}
	const history = await askGit(() => findCommitDrift(then, now));
	const committed = history.ok ? history.value : unknownDrift(history.reason);
	reasons.push(...committed.reasons);
	const inTree = listChangedInTree(then, now);
	if (inTree.length > 0)
		reasons.push({verdict: 'drifted', text: `the working tree differs in ${joinSome(inTree, ', ')}`});
	return {...committed, reasons, files: [...new Set([...committed.files, ...inTree])]};
}
