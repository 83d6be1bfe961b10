import {tryStat} from '../../../system/files.js';
import {readRawLines} from '../../../system/json-lines.js';
import {findLastEvent, markTakenBack, type Span, type Transcript, type TranscriptEvent} from '../../transcript.js';
import {Decoder} from './decoder.js';
import {listNeighbours, parseRolloutPath} from './paths.js';
import {findMarks, findPromptResult} from './prompt-result.js';
import {
	findPromptText,
	type InheritedPart,
	listInheritedParts,
	listSubagentFiles,
	parseRecord,
	readHeader,
} from './records.js';

/** Its bytes from `standsUpTo` on were taken back. */
type EarlierPart = InheritedPart & {standsUpTo: number};

/** All that came before a rollout in its conversation, oldest first: what a fork goes on from, then its older rollouts. */
function listEarlierParts(path: string): EarlierPart[] {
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
function listRolledBack(path: string, from: number): Span[] {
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

/** The bytes of a rollout to read, and what to add to their offsets. */
type Range = {from?: number; end?: number; shift?: number};

function* readRollout(decoder: Decoder, path: string, range: Range): Generator<TranscriptEvent> {
	const {from = 0, end = Number.POSITIVE_INFINITY, shift = 0} = range;
	const header = readHeader(path);
	const firstOwn = header?.subagent_history_start_ordinal ?? 0;
	decoder.enter(header);
	for (const {bytes, start} of readRawLines(path, from)) {
		if (start >= end) return;
		const record = parseRecord(bytes);
		const offset = start + shift;
		if (record === 'damage') yield {kind: 'damage', at: 0, offset};
		else if (record && (record.ordinal ?? firstOwn) >= firstOwn) yield* decoder.decode(record, {path, start}, offset);
	}
}

/** All that one rollout saved, whether it stands or not. Started inside a line, it reports that line as damage. */
export const readOwnEvents = (path: string, from = 0) => readRollout(new Decoder(), path, {from});

/** What happened in a conversation. From its beginning, that includes what a fork or a rewind goes on from. */
export function* readEvents(path: string, from = 0): Generator<TranscriptEvent> {
	const decoder = new Decoder();
	const parts = from === 0 ? listEarlierParts(path) : [];
	let shift = -parts.reduce((sum, {end}) => sum + end, 0);
	for (const {path: earlier, end, standsUpTo} of parts) {
		if (earlier) {
			const spans = [...listRolledBack(earlier, 0).filter(span => span.end < end), {start: standsUpTo, end}];
			const shifted = spans.map(span => ({start: span.start + shift, end: span.end + shift}));
			yield* markTakenBack(readRollout(decoder, earlier, {end, shift}), shifted);
		} else {
			yield {kind: 'damage', at: 0, offset: shift};
		}
		shift += end;
	}
	yield* markTakenBack(readRollout(decoder, path, {from}), listRolledBack(path, from));
}

/** Just after a rewind or a fork, the last event lies in the rollout that it goes on from. */
function findLast(path: string, passes: (event: TranscriptEvent) => boolean): TranscriptEvent | undefined {
	const readEnd = (rollout: string, from: number, end?: number) =>
		markTakenBack(readRollout(new Decoder(), rollout, {from, end}), listRolledBack(rollout, from));
	const own = findLastEvent(path, readEnd, passes);
	const base = own ? undefined : listInheritedParts(path).at(-1);
	if (!base?.path) return own;
	return findLastEvent(base.path, (rollout, from) => readEnd(rollout, from, base.end), passes, base.end);
}

function* readSubagentEvents(path: string): Generator<TranscriptEvent> {
	for (const file of listSubagentFiles(path)) {
		for (const event of readOwnEvents(file)) yield Object.assign(event, {bySubagent: true});
	}
}

export const openTranscript = (path: string): Transcript => ({
	path,
	agent: 'codex',
	speaker: 'Codex',
	events: from => readEvents(path, from),
	subagentEvents: () => readSubagentEvents(path),
	lastEvent: passes => findLast(path, passes),
	findMarks: marks => findMarks(path, marks),
	findPromptResult: query => findPromptResult(path, query),
});
