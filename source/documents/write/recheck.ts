import {dirname, join} from 'node:path';
import {filesBetween, headAt} from '../../git/history.js';
import type {Snapshot} from '../../git/snapshot.js';
import {tryStat} from '../../system/files.js';
import {askGit, gitFailureWords} from '../ask-git.js';
import type {Check} from '../sidecar.js';
import type {Evidence} from './evidence.js';
import type {Facts} from './facts.js';
import {shortenPath} from './spelling.js';
import type {TranscriptSummary} from './transcript-summary.js';

type Assessment = Pick<Check, 'head' | 'recheck'>;

/** A deleted file shows in the time of its folder. */
function readChangeTime(path: string): number {
	const stat = tryStat(path) ?? tryStat(dirname(path));
	return stat?.mtimeMs ?? Number.POSITIVE_INFINITY;
}

/** The files of the worktree that changed after a time. */
function listEditsAfter(time: number, snapshot: Snapshot, committed: string[], {files}: TranscriptSummary): string[] {
	const edited: string[] = [];
	for (const [path, at] of files) {
		const shortened = shortenPath(path, snapshot.worktree);
		const isInWorktree = shortened !== path;
		if (at > time && isInWorktree) edited.push(shortened);
	}
	// Times catch what the transcript does not show: an editor, a formatter, a `sed`.
	const knownToGit = [...snapshot.dirty.map(({path}) => path), ...committed];
	const touched = knownToGit.filter(path => readChangeTime(join(snapshot.worktree, path)) > time + 1);
	return [...new Set([...edited, ...touched])];
}

async function assessWithGit(evidence: Evidence, {snapshot, conversation}: Facts): Promise<Assessment> {
	let head = evidence.head ?? null;
	if (evidence.head === undefined && snapshot) head = (await headAt(snapshot.worktree, evidence.at)) ?? null;
	if (!head || !snapshot?.head) return {head, recheck: 'it has no HEAD'};
	const committed = await filesBetween(snapshot.worktree, head, snapshot.head);
	if (!committed) return {head, recheck: 'its HEAD is not in this repository'};
	const [first, ...others] = listEditsAfter(evidence.at, snapshot, committed, conversation);
	if (first === undefined) return {head, recheck: null};
	return {head, recheck: `it was followed by edits to ${first}${others.length > 0 ? ' and more' : ''}`};
}

/** The HEAD that a check ran at, and why it no longer speaks for the code, if it does not. */
export async function assessCheck(evidence: Evidence, facts: Facts): Promise<Assessment> {
	const unknown = (reason: string) => ({
		head: evidence.head ?? null,
		recheck: gitFailureWords('what changed after it', reason),
	});
	if (facts.gitFailure) return unknown(facts.gitFailure);
	const assessment = await askGit(() => assessWithGit(evidence, facts));
	return assessment.ok ? assessment.value : unknown(assessment.reason);
}
