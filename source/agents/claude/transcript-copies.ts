// `/branch` and `--fork-session` copy a conversation from its last compaction on. What came before is only in the source.
import {basename, dirname, join} from 'node:path';
import {tryStat} from '../../system/files.js';
import {readRawLines} from '../../system/json-lines.js';
import type {SeenIds} from '../../system/seen-ids.js';
import {markTakenBack, type Span} from '../taken-back.js';
import type {TranscriptEvent} from '../transcript.js';
import {findOriginal} from './transcript-charges.js';
import {Decoder} from './transcript-decoder.js';
import {parseLine} from './transcript-entry.js';
import {listTakenBack} from './transcript-rewinds.js';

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

/** What a copy has only as a summary. A record that the copy has whole, and has `takenBack`, is left to the copy. */
export function* readUncopied(path: string, takenBack: readonly Span[], seen: SeenIds): Generator<TranscriptEvent> {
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
