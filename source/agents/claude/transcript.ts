import {readRawLines} from '../../system/json-lines.js';
import {SeenIds} from '../../system/seen-ids.js';
import {findLastEvent} from '../last-event.js';
import {markTakenBack} from '../taken-back.js';
import type {Transcript, TranscriptEvent} from '../transcript.js';
import {listSubagentFiles} from './transcript-charges.js';
import {readUncopied} from './transcript-copies.js';
import {Decoder} from './transcript-decoder.js';
import {parseRecordType} from './transcript-entry.js';
import {findFate} from './transcript-fate.js';
import {listTakenBack} from './transcript-rewinds.js';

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
	findFate: query => findFate(path, query),
});
