// Reads a source itself, with no index. Nothing leaves this file unredacted.

import type {Transcript} from '../../agents/transcript.js';
import {EntryReader} from '../../documents/conversation/entries.js';
import {readEntryFile} from '../../documents/conversation/entry-file.js';
import {readDocument} from '../../documents/parse/read.js';
import {Redactor} from '../../documents/secrets/redact.js';
import {withoutRecord} from '../../documents/write/markup.js';
import {tryStat} from '../../system/files.js';
import {withoutColours} from '../../text/printable.js';
import type {Pace} from './pace.js';
import type {Block, Bookmark, Passage, Source} from './source.js';

/** In characters. A block ends at the first new turn after the usual size, and within a turn at the largest. */
const blockSize = {usual: 48 * 1024, largest: 128 * 1024};

type ReadItem = {passage?: Passage; bookmark?: Bookmark; offset?: number};

const nothing: ReadItem = {};

const beginning: Bookmark = {offset: 0, turn: 0, leadIn: {offset: 0, at: 0}};

/**
 * From a bookmark, it throws at anything older: an agent may write records again, and only a whole pass can tell.
 * It also throws if the bookmark's turn has since been taken back, as earlier ones may then have been.
 */
function* readTranscript(transcript: Transcript, from = beginning): Generator<ReadItem> {
	const reader = new EntryReader(from.turn);
	let {leadIn} = from;
	let lastOffset = -1;
	for (const event of transcript.events(from.leadIn.offset)) {
		const {offset, at} = event;
		if (from.offset > 0 && offset < from.offset) continue;
		if (from.offset > 0 && offset === from.offset && event.takenBack) throw new Error('the conversation was rewound');
		const {turn} = reader;
		const passages = reader.read(event);
		const isNewTurn = reader.turn > turn;
		const isOlder = at > 0 && at < from.leadIn.at;
		if (isOlder && (isNewTurn || passages.length > 0)) throw new Error('the transcript may repeat earlier records');
		// Going on from a line whose earlier part gave a passage would give that passage twice.
		if (isNewTurn && offset > lastOffset && !event.takenBack) {
			yield {bookmark: {offset, turn, leadIn}};
			leadIn = {offset, at};
		}
		// A long stretch with nothing said must give the reader a chance to rest too.
		if (passages.length === 0) yield nothing;
		for (const passage of passages) {
			// What lies in another file, before this one, gives no bookmark and no progress.
			lastOffset = Math.max(lastOffset, offset);
			yield {passage, offset: Math.max(0, offset)};
		}
	}
}

/** What Forkline added to a document is left out, since it repeats the conversation. Notes are in no conversation. */
function* readHandoff({path, at, wordsPath, notesAfter}: Source & {kind: 'document'}): Generator<ReadItem> {
	for (const {session, ...entry} of tryStat(wordsPath) ? readEntryFile(wordsPath) : []) {
		if (entry.turn > 0 || entry.at <= notesAfter) continue;
		yield {
			passage: {...entry, at: Math.min(entry.at, at), role: entry.form === 'agent-notes' ? 'handoff' : entry.role},
		};
	}
	yield {passage: {turn: 0, role: 'handoff', at, text: withoutRecord(readDocument(path))}};
}

function* readItems(source: Source, from?: Bookmark): Generator<ReadItem> {
	if (source.kind === 'transcript') yield* readTranscript(source.transcript, from);
	else if (source.kind === 'document') yield* readHandoff(source);
	else for (const entry of readEntryFile(source.path)) yield {passage: {...entry, session: entry.session.id}};
}

async function redactBlock(block: Block): Promise<Block> {
	const texts = block.passages.flatMap(({text, about = ''}) => [text, about]);
	const clean = await new Redactor().cleanAll(texts.map(withoutColours));
	const passages = block.passages.map((passage, index) => ({
		...passage,
		text: clean[2 * index] ?? '',
		about: clean[2 * index + 1] || undefined,
	}));
	return {...block, passages};
}

export type Selection = {
	from?: Bookmark;
	accepts?: (passage: Passage) => boolean;
	/** Reading ends at the first passage that passes this test. */
	isPastEnd?: (passage: Passage) => boolean;
	pace?: Pace;
};

/** A source's passages in order, redacted, as a stream. */
export async function* readBlocks(source: Source, selection: Selection = {}): AsyncGenerator<Block> {
	const {from, accepts, isPastEnd, pace} = selection;
	let block: Block = {passages: [], bookmark: from, progress: 0};
	let size = 0;
	for (const {passage, bookmark, offset = 0} of readItems(source, from)) {
		if (pace?.isDue) await pace.rest();
		if (passage && isPastEnd?.(passage)) break;
		if ((passage || bookmark) && size >= (bookmark ? blockSize.usual : blockSize.largest)) {
			yield await redactBlock(block);
			block = {passages: [], bookmark, progress: 0};
			size = 0;
		}
		if (!passage || accepts?.(passage) === false) continue;
		block.passages.push(passage);
		block.progress = offset;
		size += passage.text.length;
	}
	if (block.passages.length > 0) yield await redactBlock(block);
}

/** In bytes. The end of a transcript is read in ever longer pieces, until one holds enough to fill a screen. */
const endLengths = [64 * 1024, 256 * 1024, 1024 * 1024];
const enoughPassages = 8;

/** The last passages of a transcript, redacted. Unless they are `isWhole`, their turns count from where reading began. */
export async function readEnd(transcript: Transcript): Promise<{passages: Passage[]; isWhole: boolean}> {
	const size = tryStat(transcript.path)?.size ?? 0;
	let passages: Passage[] = [];
	let start = size;
	for (const length of endLengths) {
		start = Math.max(0, size - length);
		const reader = new EntryReader();
		passages = [];
		for (const event of transcript.events(start)) passages.push(...reader.read(event));
		if (start === 0 || passages.length >= enoughPassages) break;
	}
	const block = await redactBlock({passages, progress: size});
	return {passages: block.passages, isWhole: start === 0};
}
