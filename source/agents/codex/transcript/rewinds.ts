// What the user took back. Today a rewind starts a new rollout, which names the part of the old one that stands. Older
// releases go on in the same rollout, and note how many turns to forget.
import {tryStat} from '../../../system/files.js';
import {readRawLines} from '../../../system/json-lines.js';
import type {Span} from '../../transcript.js';
import {listNeighbours, parseRolloutPath} from './paths.js';
import {findPromptText, type InheritedPart, listInheritedParts, parseRecord} from './records.js';

/** Its bytes from `standsUpTo` on were taken back. */
export type EarlierPart = InheritedPart & {standsUpTo: number};

/** All that came before a rollout in its conversation, oldest first: what a fork goes on from, then its older rollouts. */
export function listEarlierParts(path: string): EarlierPart[] {
	const standing = listInheritedParts(path);
	const own = parseRolloutPath(path);
	const isRewound = own !== undefined && own.id !== own.thread;
	const older = isRewound ? listNeighbours(path).filter(({thread, id}) => thread === own.thread && id < own.id) : [];
	const [first] = older;
	// With a rollout missing, it is not known which of the others stand.
	if (!first || standing.some(part => !part.path)) return standing.map(part => ({...part, standsUpTo: part.end}));
	const whole = older.map(each => ({path: each.path, end: tryStat(each.path)?.size ?? 0}));
	return [...listInheritedParts(first.path), ...whole].map(part => ({
		...part,
		standsUpTo: standing.find(each => each.path === part.path)?.end ?? 0,
	}));
}

const readHead = (bytes: Buffer | undefined) => bytes?.toString('latin1', 0, 160) ?? '';

function hasRollback(path: string, from: number): boolean {
	for (const {bytes} of readRawLines(path, from)) if (readHead(bytes).includes('"thread_rolled_back"')) return true;
	return false;
}

/** The spans of one rollout that it says to forget. Those that end before `from` may be left out. */
export function listRolledBack(path: string, from: number): Span[] {
	if (!hasRollback(path, from)) return [];
	const spans: Span[] = [];
	const promptOffsets: number[] = [];
	for (const {bytes, start} of readRawLines(path)) {
		const record = readHead(bytes).includes('"event_msg"') ? parseRecord(bytes, 1024) : undefined;
		if (typeof record !== 'object') continue;
		if (findPromptText(record) !== undefined) promptOffsets.push(start);
		if (record.kind !== 'event_msg thread_rolled_back' || record.num_turns === 0) continue;
		const [first] = promptOffsets.splice(-record.num_turns);
		if (first !== undefined) spans.push({start: first, end: start});
	}
	return spans;
}
