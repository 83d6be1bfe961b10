// Reads a transcript as events.
import {basename, dirname, join} from 'node:path';
import {tryStat} from '../../../system/files.js';
import {readRawLines} from '../../../system/json-lines.js';
import {SeenIds} from '../../../system/seen-ids.js';
import {findLastEvent, markTakenBack, type Span, type Transcript, type TranscriptEvent} from '../../transcript.js';
import {findOriginal, listSubagentFiles} from './charges.js';
import {Decoder} from './decoder.js';
import {findPromptResult} from './prompt-result.js';
import {parseLine, parseRecordType} from './records.js';
import {listTakenBack} from './rewinds.js';

/** The start of a transcript, up to the byte `end`. */
type Part = {path: string; end: number};

function readId(bytes: Buffer | undefined): string | undefined {
	const entry = parseLine(bytes);
	return typeof entry === 'object' ? entry.uuid : undefined;
}

function findOpeningCompaction(path: string): string | undefined {
	for (const {bytes} of readRawLines(path)) {
		const entry = parseLine(bytes);
		if (typeof entry !== 'object' || !entry.uuid) continue;
		return entry.type === 'system' && entry.compactMetadata ? entry.uuid : undefined;
	}
	return undefined;
}

/** Oldest first, since the source may be such a copy too. */
function listUncopied(path: string, visited: readonly string[] = []): Part[] {
	const compaction = findOpeningCompaction(path);
	const id = compaction && findOriginal(path)?.id;
	if (!compaction || !id) return [];
	const source = join(dirname(path), `${basename(id)}.jsonl`);
	if (visited.includes(source) || !tryStat(source)) return [];
	for (const {bytes, start} of readRawLines(source)) {
		if (bytes?.includes(compaction) && readId(bytes) === compaction)
			return [...listUncopied(source, [...visited, path]), {path: source, end: start}];
	}
	return [];
}

function* listIds(path: string, spans: readonly Span[]): Generator<string> {
	for (const {start, end} of spans) {
		for (const line of readRawLines(path, start)) {
			if (line.start >= end) break;
			const id = readId(line.bytes);
			if (id) yield id;
		}
	}
}

function* readPart({path, end}: Part, seen: SeenIds, leftOut: ReadonlySet<string>): Generator<TranscriptEvent> {
	const decoder = new Decoder(path, seen);
	for (const line of readRawLines(path)) {
		if (line.start >= end) return;
		if (leftOut.size === 0 || !leftOut.has(readId(line.bytes) ?? '')) yield* decoder.decode(line);
	}
}

/**
 * What a copy has only as a summary: `/branch` and `--fork-session` copy a conversation from its last compaction on.
 * A record that the copy has whole, and has `takenBack`, is left to the copy.
 */
function* readUncopied(path: string, takenBack: readonly Span[], seen: SeenIds): Generator<TranscriptEvent> {
	const parts = listUncopied(path);
	const leftOut = new Set(parts.length > 0 ? listIds(path, takenBack) : []);
	let shift = -parts.reduce((sum, {end}) => sum + end, 0);
	for (const part of parts) {
		// What the source took back after the compaction is no concern of the copy's.
		const spans = listTakenBack(part.path, 0).filter(({end}) => end <= part.end);
		for (const event of markTakenBack(readPart(part, seen, leftOut), spans))
			yield Object.assign(event, {offset: event.offset + shift});
		shift += part.end;
	}
}

/** All that was saved, as a stream, whether it stands or not. Started inside a line, it reports that line as damage. */
export function* readSavedEvents(path: string, from = 0, seen?: SeenIds): Generator<TranscriptEvent> {
	const decoder = new Decoder(path, seen);
	for (const line of readRawLines(path, from)) yield* decoder.decode(line);
	yield* decoder.finish();
}

/** What happened in a conversation. From its beginning, that includes what a copy has only as a summary. */
export function* readEvents(path: string, from = 0): Generator<TranscriptEvent> {
	const spans = listTakenBack(path, from);
	// A compaction keeps some records whole, and those are read only once.
	const seen = new SeenIds();
	if (from === 0) yield* readUncopied(path, spans, seen);
	yield* markTakenBack(readSavedEvents(path, from, seen), spans);
}

const readEnd = (path: string, from: number) => markTakenBack(readSavedEvents(path, from), listTakenBack(path, from));

function* readSubagentEvents(path: string): Generator<TranscriptEvent> {
	for (const file of listSubagentFiles(path)) {
		for (const event of readSavedEvents(file)) yield Object.assign(event, {bySubagent: true});
	}
}

/** The model wrote a plan itself, so a mark in one is only quoted. */
const isToldToModel = (event: TranscriptEvent): event is TranscriptEvent & {text: string} =>
	event.kind === 'notice' || (event.kind === 'prompt' && !(event.withinTurn && event.form === 'plan'));

/** For each mark that is there: it has `arrived`, as a prompt or within a turn, or is only `held` in Claude's queue. */
export function findMarks(path: string, marks: readonly string[]): Map<string, 'arrived' | 'held'> {
	const found = new Map<string, 'arrived' | 'held'>();
	const sought = marks.map(mark => ({mark, inJson: Buffer.from(JSON.stringify(mark).slice(1, -1))}));
	for (const line of readRawLines(path)) {
		const present = sought.filter(({inJson}) => line.bytes?.includes(inJson));
		if (!line.bytes || present.length === 0) continue;
		const type = parseRecordType(line.bytes);
		const toldToModel = new Decoder(path).decode(line).flatMap(event => (isToldToModel(event) ? event.text : []));
		for (const {mark} of present) {
			if (type === 'attachment' || toldToModel.some(words => words.includes(mark))) found.set(mark, 'arrived');
			else if (type === 'queue-operation' && !found.has(mark)) found.set(mark, 'held');
		}
	}
	return found;
}

export const openTranscript = (path: string): Transcript => ({
	path,
	agent: 'claude',
	speaker: 'Claude',
	events: from => readEvents(path, from),
	subagentEvents: () => readSubagentEvents(path),
	lastEvent: passes => findLastEvent(path, readEnd, passes),
	findMarks: marks => findMarks(path, marks),
	findPromptResult: query => findPromptResult(path, query),
});
