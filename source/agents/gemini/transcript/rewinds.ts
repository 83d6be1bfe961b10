// What the user took back. Gemini also takes messages out of its history to compress it, and after an error or an
// interruption in the middle of a turn. Those words stand.

import {readRawLines} from '../../../system/json-lines.js';
import {hashId} from '../../../system/seen-ids.js';
import type {Span} from '../../transcript.js';
import {decodeUserMessage, findApiError, isFromModel, isInterruption} from './prompts.js';
import {type Entry, joinText, type Message, readEntries} from './records.js';

/** A conversation's own first context has a fixed id. A copy of it has a UUID. */
const isCopiedContext = ({id, content}: Message) =>
	id.includes('-') && joinText(content).startsWith('<session_context>');

/**
 * To compress or to trim its history, Gemini writes what it keeps again under new ids, and then records a change.
 * In these entries, a copied prompt gets the type `copy`, and a compression's summary `summary`.
 */
export function* readOriginalEntries(path: string, from: number): Generator<Entry> {
	let isReplaying = false;
	let wasJustReopened = false;
	// What comes before the first reply is from another conversation, and so repeats nothing.
	let hasReply = from > 0;
	for (const entry of readEntries(path, from)) {
		const message = entry.kind === 'message' ? entry.message : undefined;
		if (message && isFromModel(message)) hasReply = true;
		if (entry.kind === 'change' || (message && isFromModel(message))) isReplaying = false;
		if (entry.kind !== 'message' || entry.message.type !== 'user') {
			yield entry;
		} else if (isReplaying) {
			yield {...entry, message: {...entry.message, type: 'copy'}};
		} else {
			const text = joinText(entry.message.content);
			const startsCompression = wasJustReopened && text.includes('</state_snapshot>');
			isReplaying = startsCompression || (hasReply && isCopiedContext(entry.message));
			const isSummary = startsCompression || text.startsWith('<state_snapshot>');
			// Gemini may join the first prompt to the copy of its context.
			const type = isReplaying ? 'copy' : 'user';
			yield {...entry, message: {...entry.message, type: isSummary ? 'summary' : type}};
		}
		if (entry.kind === 'stamp') continue;
		wasJustReopened = entry.kind === 'reopened';
	}
}

/** A message in the user's place. `ids` are its own and those of its copies, and `words` is a hash of its text. */
type Sent = {ids: string[]; offset: number; words: number; isPrompt: boolean};

/** The last turn has been taken out, and the lines that follow tell why. */
type Removal = Span & {isRewind: boolean; isStamped?: boolean};

const hashWords = ({content}: Message) =>
	hashId(
		joinText(content)
			.replace(/^<session_context>.*<\/session_context>/s, '')
			.trim(),
	);

class History {
	readonly spans: Span[] = [];
	private readonly sent: Sent[] = [];
	private copies: {id: string; words: number}[] = [];
	private turn = {isAnswered: false, isInterrupted: false};
	private removal: Removal | undefined;
	/** The last prompt was answered, and no compression has begun since. Either would explain why one is not kept. */
	private isAtRest = false;

	add(entry: Entry): void {
		if (entry.kind === 'stamp' && this.removal) this.removal.isStamped ??= true;
		if (entry.kind === 'change') this.readChange(entry);
		if (entry.kind !== 'message') return;
		const {message, offset} = entry;
		if (isInterruption(message)) this.turn.isInterrupted = true;
		if (findApiError(message)) this.removal = undefined;
		this.settleRemoval();
		if (isFromModel(message)) this.turn.isAnswered = true;
		if (isFromModel(message) || message.type === 'summary') this.isAtRest = message.type !== 'summary';
		if (message.type === 'copy') this.copies.push({id: message.id, words: hashWords(message)});
		if (message.type !== 'user' || this.sent.at(-1)?.ids.includes(message.id)) return;
		const isPrompt = decodeUserMessage(message).some(input => input.kind === 'prompt' && !input.withinTurn);
		this.sent.push({ids: [message.id], offset, words: hashWords(message), isPrompt});
		if (!isPrompt) return;
		this.turn = {isAnswered: false, isInterrupted: false};
		this.isAtRest = false;
	}

	private readChange({rewindTo, removeIds = [], offset}: Entry & {kind: 'change'}): void {
		if (this.removal) this.removal.isStamped ??= false;
		if (this.copies.length > 0) {
			this.matchCopies(offset);
			return;
		}
		const last = this.sent.findLast(({isPrompt}) => isPrompt);
		const target = rewindTo ? this.sent.findLast(({ids}) => ids.includes(rewindTo)) : undefined;
		if (rewindTo) this.settleRemoval();
		if (last && (target === last || last.ids.some(id => removeIds.includes(id)))) {
			this.removal ??= {start: last.offset, end: offset, isRewind: target === last};
		} else if (target && (!last || target.offset < last.offset)) {
			this.takeBack({start: target.offset, end: offset});
		}
	}

	/** What Gemini keeps, it writes again under new ids. After `/chat resume`, that ends before the history did. */
	private matchCopies(end: number): void {
		let before = this.sent.length;
		let lastKept: number | undefined;
		for (const {id, words} of this.copies.toReversed()) {
			const index = this.sent.findLastIndex((each, at) => at < before && each.isPrompt && each.words === words);
			if (index < 0) continue;
			this.sent[index]?.ids.push(id);
			before = index;
			lastKept ??= index;
		}
		const isLastMatched = this.copies.at(-1)?.words === this.sent[lastKept ?? -1]?.words;
		this.copies = [];
		const dropped = this.sent.find(({isPrompt}, at) => isPrompt && at > (lastKept ?? at));
		if (dropped && isLastMatched && this.isAtRest) this.takeBack({start: dropped.offset, end});
	}

	/** Gemini's own rollback of an interrupted turn is followed by the time, and the user's rewind is not. */
	settleRemoval(): void {
		const {removal} = this;
		if (!removal) return;
		this.removal = undefined;
		const {isAnswered, isInterrupted} = this.turn;
		const isWithdrawn = isInterrupted && !isAnswered;
		if (isWithdrawn || (removal.isRewind && !(isInterrupted && removal.isStamped))) this.takeBack(removal);
	}

	private takeBack({start, end}: Span): void {
		this.spans.push({start, end});
		this.sent.splice(this.sent.findLastIndex(({offset}) => offset < start) + 1);
		this.turn = {isAnswered: true, isInterrupted: false};
	}
}

function hasRemoval(path: string, from: number): boolean {
	for (const {bytes} of readRawLines(path, from)) {
		if (bytes?.includes('"$rewindTo"') || bytes?.includes('"removeIds"')) return true;
	}
	return false;
}

/** The spans that were taken back. Those that end before `from` may be left out. */
export function listTakenBack(path: string, from: number): Span[] {
	if (!hasRemoval(path, from)) return [];
	const history = new History();
	for (const entry of readOriginalEntries(path, 0)) history.add(entry);
	history.settleRemoval();
	return history.spans;
}
