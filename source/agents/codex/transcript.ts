import {readRawLines} from '../../system/json-lines.js';
import {findLastEvent} from '../last-event.js';
import type {Transcript, TranscriptEvent} from '../transcript.js';
import {Decoder} from './transcript-decoder.js';
import {findFate, findMarks} from './transcript-fate.js';
import {listInheritedParts, listSubagentFiles, readHeader} from './transcript-header.js';
import {parseRecord} from './transcript-record.js';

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

/** What happened in one rollout, without what it goes on from. Started inside a line, it reports that line as damage. */
export const readOwnEvents = (path: string, from = 0) => readRollout(new Decoder(), path, {from});

/** What happened in a conversation. From its beginning, that includes what a fork or a rewind goes on from. */
export function* readEvents(path: string, from = 0): Generator<TranscriptEvent> {
	const decoder = new Decoder();
	const parts = from === 0 ? listInheritedParts(path) : [];
	let shift = -parts.reduce((sum, {end}) => sum + end, 0);
	for (const {path: inherited, end} of parts) {
		if (inherited) yield* readRollout(decoder, inherited, {end, shift});
		else yield {kind: 'damage', at: 0, offset: shift};
		shift += end;
	}
	yield* readRollout(decoder, path, {from});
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
	lastEvent: passes => findLastEvent(path, readOwnEvents, passes),
	findMarks: marks => findMarks(path, marks),
	findFate: query => findFate(path, query),
});
