import {dirname, join} from 'node:path';
import {filesBetween, headAt} from '../../git/history.js';
import type {Snapshot} from '../../git/snapshot.js';
import {tryStat} from '../../system/files.js';
import type {Evidence} from './evidence.js';
import {nearPath} from './record.js';
import type {TranscriptSummary} from './transcript-summary.js';

/** A deleted file shows in the time of its folder. */
const changedAt = (path: string) => (tryStat(path) ?? tryStat(dirname(path)))?.mtimeMs ?? Number.POSITIVE_INFINITY;

/** The HEAD that a check ran at, and why it no longer speaks for the code, if it does not. */
export async function assessCheck(evidence: Evidence, snapshot: Snapshot | undefined, ledger: TranscriptSummary) {
	const head = evidence.head === undefined ? snapshot && (await headAt(snapshot.worktree, evidence.at)) : evidence.head;
	if (!head || !snapshot?.head) return {head: head ?? null, recheck: 'it has no HEAD'};
	const {worktree} = snapshot;
	const committed = await filesBetween(worktree, head, snapshot.head);
	if (!committed) return {head, recheck: 'its HEAD is not in this repository'};
	// Times catch what the transcript does not show: an editor, a formatter, a `sed`.
	const edited = [
		...[...ledger.files]
			.filter(([path, at]) => at > evidence.at && nearPath(path, worktree) !== path)
			.map(([path]) => nearPath(path, worktree)),
		...[...snapshot.dirty.map(({path}) => path), ...committed].filter(
			path => changedAt(join(worktree, path)) > evidence.at + 1,
		),
	];
	return {
		head,
		recheck:
			edited.length > 0
				? `it was followed by edits to ${edited[0]}${new Set(edited).size > 1 ? ' and more' : ''}`
				: null,
	};
}
