import {join} from 'node:path';
import {commitsBetween, filesBetween, isAncestor, isShallow} from '../../git/history.js';
import {fingerprintFile, type Snapshot} from '../../git/snapshot.js';
import {count} from '../../text/template.js';
import type {Sidecar} from '../sidecar.js';
import type {Reason} from './verdicts.js';

type Recorded = NonNullable<Sidecar['repository']>;

export type Drift = {reasons: Reason[]; commits: string[]; files: string[]};

const listed = (items: readonly string[], separator: string) =>
	items.slice(0, 20).join(separator) + (items.length > 20 ? `, and ${items.length - 20} more` : '');

/** Files whose content is not what it was, be they dirty then, now, or both. */
function changedInTree(then: Recorded, now: Snapshot): string[] {
	// A name that was redacted in the sidecar can still be known by its content.
	const renamed = then.dirty.filter(({path}) => path.includes('[redacted '));
	const before = new Set(then.dirty.map(({path}) => path));
	const added = now.dirty.filter(
		file => !before.has(file.path) && !renamed.some(old => old.fingerprint === file.fingerprint),
	);
	const current = new Map(now.dirty.map(({path, fingerprint}) => [path, fingerprint]));
	const changed = then.dirty.filter(
		file =>
			!renamed.includes(file) &&
			(current.get(file.path) ?? fingerprintFile(join(now.worktree, file.path))) !== file.fingerprint,
	);
	return [...changed, ...added].map(({path}) => path);
}

/** How a worktree differs from what a sidecar recorded. `ownBranch` is one that the fork itself made. */
export async function findDrift(then: Recorded, now: Snapshot, ownBranch?: string): Promise<Drift> {
	const reasons: Reason[] = [];
	const top = now.worktree;
	const related = then.rootCommits.length === 0 || then.rootCommits.some(root => now.rootCommits.includes(root));
	if (!related && !(await isShallow(top))) {
		const text = `it was written in another repository: its root commit is ${then.rootCommits[0]?.slice(0, 7)}, not ${now.rootCommits[0]?.slice(0, 7) ?? 'any here'}`;
		return {reasons: [{verdict: 'wrong-repository', text}], commits: [], files: []};
	}
	if (then.branch !== now.branch && now.branch !== ownBranch) {
		const [was, is] = [then.branch, now.branch].map(branch => (branch ? `branch ${branch}` : 'a detached HEAD'));
		reasons.push({verdict: 'conflict', text: `it was written on ${was}, and this is ${is}`});
	}
	let commits: string[] = [];
	let committed: string[] = [];
	if (then.head !== now.head) {
		if (now.head && (!then.head || (await isAncestor(top, then.head, now.head)))) {
			commits = await commitsBetween(top, then.head, now.head);
			committed = (then.head && (await filesBetween(top, then.head, now.head))) || [];
			const changing = committed.length > 0 ? `; changing ${listed(committed, ', ')}` : '';
			reasons.push({
				verdict: 'drifted',
				text: `HEAD moved forward by ${count(commits.length, 'commit')}: ${listed(commits, '; ')}${changing}`,
			});
		} else {
			reasons.push({verdict: 'conflict', text: `its HEAD ${then.head?.slice(0, 7)} is no ancestor of this HEAD`});
		}
	}
	const inTree = changedInTree(then, now);
	if (inTree.length > 0)
		reasons.push({verdict: 'drifted', text: `the working tree differs in ${listed(inTree, ', ')}`});
	return {reasons, commits, files: [...new Set([...committed, ...inTree])]};
}
