import {join} from 'node:path';
import {readChangeTime} from '../../git/changed-since.js';
import {fingerprintFile} from '../../git/file-state.js';
import {filesBetween, headAt} from '../../git/history.js';
import type {Snapshot} from '../../git/snapshot.js';
import {askGit, gitFailureWords} from '../ask-git.js';
import type {Check, Sidecar} from '../sidecar.js';
import type {Evidence} from './evidence.js';
import type {PlaceFacts} from './place.js';
import {shortenPath} from './spelling.js';
import type {TranscriptSummary} from './transcript-summary.js';

/** What a check is held against. */
export type Scene = PlaceFacts & {conversation: TranscriptSummary};

type Assessment = Pick<Check, 'head' | 'recheck'>;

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

const editsStart = 'it was followed by edits to ';

export const isOutdated = ({recheck}: Assessment) => recheck?.startsWith(editsStart) ?? false;

function describeEdits([first, ...others]: string[]): string | null {
	return first === undefined ? null : `${editsStart}${first}${others.length > 0 ? ' and more' : ''}`;
}

/** Compares contents, since a new worktree, or a commit of the same changes, gives files new times and no new code. */
async function listChangesSince(
	then: NonNullable<Sidecar['repository']>,
	now: Snapshot,
): Promise<string[] | undefined> {
	if (!then.head || !now.head) return undefined;
	const committed = then.head === now.head ? [] : await filesBetween(now.worktree, then.head, now.head);
	if (!committed) return undefined;
	const dirtyThen = new Map(then.dirty.map(({path, fingerprint}) => [path, fingerprint]));
	const suspects = new Set([...dirtyThen.keys(), ...now.dirty.map(({path}) => path), ...committed]);
	return [...suspects].filter(path => dirtyThen.get(path) !== fingerprintFile(join(now.worktree, path)));
}

/** Nothing if the document that recorded the run cannot be compared with the present code. */
async function assessRecorded({recorded}: Evidence, snapshot?: Snapshot): Promise<Assessment | undefined> {
	if (!recorded) return undefined;
	const {check, sidecar} = recorded;
	if (isOutdated(check)) return {head: check.head, recheck: check.recheck};
	if (check.recheck || !check.head || !sidecar.repository || !snapshot) return undefined;
	const changes = await listChangesSince(sidecar.repository, snapshot);
	return changes && {head: check.head, recheck: describeEdits(changes)};
}

async function assessWithGit(evidence: Evidence, {snapshot, conversation}: Scene): Promise<Assessment> {
	const recorded = await assessRecorded(evidence, snapshot);
	if (recorded) return recorded;
	let head = evidence.head ?? null;
	if (evidence.head === undefined && snapshot) head = (await headAt(snapshot.worktree, evidence.at)) ?? null;
	if (!head || !snapshot?.head) return {head, recheck: 'it has no HEAD'};
	const committed = head === snapshot.head ? [] : await filesBetween(snapshot.worktree, head, snapshot.head);
	if (!committed) return {head, recheck: 'its HEAD is not in this repository'};
	return {head, recheck: describeEdits(listEditsAfter(evidence.at, snapshot, committed, conversation))};
}

/** The HEAD that a check ran at, and why it no longer speaks for the code, if it does not. */
export async function assessCheck(evidence: Evidence, facts: Scene): Promise<Assessment> {
	const unknown = (reason: string) => ({
		head: evidence.head ?? null,
		recheck: gitFailureWords('what changed after it', reason),
	});
	if (facts.gitFailure) return unknown(facts.gitFailure);
	const assessment = await askGit(() => assessWithGit(evidence, facts));
	return assessment.ok ? assessment.value : unknown(assessment.reason);
}
