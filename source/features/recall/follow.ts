// A conversation for a reader who is waiting: an excerpt at once, then all of it, then whatever is added.

import {statSync} from 'node:fs';
import * as z from 'zod/mini';
import {getAgent} from '../../agents/registry.js';
import {readSession} from '../../model/find.js';
import {operation, sessionField} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import type {Conversation} from './conversations.js';
import {hasOnlyGrown, isUnchanged, type Stamp, takeStamp} from './index-file.js';
import {Pace} from './pace.js';
import {openConversation, readConversation} from './read.js';
import {readBlocks, readEnd} from './read-source.js';
import {type Bookmark, type Passage, passagesSchema, type Source, sourceKindSchema} from './source.js';

/** `handoff` is the one that the conversation was stored with, if its transcript is gone. */
export type ConversationOrigin = {speaker: string; kind: Source['kind']; handoff: string | null};

export type Piece =
	| {type: 'opened'; origin: ConversationOrigin}
	/** The end, or the start of the turn that was asked for. Unless it `isNumbered`, its turns only tell one from the next. */
	| {type: 'excerpt'; passages: Passage[]; isNumbered: boolean}
	/** These take the place of all passages from the index `start` on. */
	| {type: 'passages'; start: number; passages: Passage[]; percent: number}
	/** All that is in the file has been given. The next piece is from a new look at it. */
	| {type: 'caught-up'};

/** Where reading can go on, and how many passages lie before that. */
type Resumption = {from?: Bookmark; start: number};

const fromBeginning: Resumption = {start: 0};

/** In characters, with some more for each passage. One turn may be most of a transcript. */
const longestExcerpt = 1_000_000;

function describeOrigin({session, source, handoff}: Conversation): ConversationOrigin {
	const speaker = source.kind === 'transcript' ? source.transcript.speaker : getAgent(session.agent).title;
	return {speaker, kind: source.kind, handoff: handoff?.id ?? null};
}

async function* readExcerpt(conversation: Conversation, turn: number | undefined, pace: Pace): AsyncGenerator<Piece> {
	const {source} = conversation;
	if (turn) {
		const passages: Passage[] = [];
		let size = 0;
		for await (const batch of readConversation(conversation, {turn, pace})) {
			for (const passage of batch) {
				if (size < longestExcerpt) passages.push(passage);
				size += passage.text.length + 100;
			}
			if (size >= longestExcerpt) break;
		}
		yield {type: 'excerpt', passages, isNumbered: true};
	} else if (source.kind === 'transcript') {
		const {passages, isWhole} = await readEnd(source.transcript);
		yield {type: 'excerpt', passages, isNumbered: isWhole};
	}
}

/** Reads to the end of the file, and returns where the next pass can start. */
async function* readOn(conversation: Conversation, first: Resumption, pace: Pace): AsyncGenerator<Piece, Resumption> {
	const {session, source} = conversation;
	const {size} = statSync(source.path);
	const accepts = (passage: Passage) => passage.session === undefined || passage.session === session.id;
	let next = first;
	let {start} = first;
	for await (const {passages, bookmark, progress} of readBlocks(source, {from: first.from, accepts, pace})) {
		if (bookmark) next = {from: bookmark, start};
		yield {type: 'passages', start, passages, percent: Math.min(99, Math.floor((100 * progress) / size))};
		start += passages.length;
	}
	if (start === first.start) yield {type: 'passages', start, passages: [], percent: 99};
	return next;
}

/** Going on from the middle fails where the agent wrote earlier records again. A whole pass tells them apart. */
async function* catchUp(conversation: Conversation, from: Resumption, pace: Pace): AsyncGenerator<Piece, Resumption> {
	try {
		return yield* readOn(conversation, from, pace);
	} catch (error) {
		pace.throwIfCancelled();
		if (from === fromBeginning) throw error;
		return yield* readOn(conversation, fromBeginning, pace);
	}
}

/** It never ends by itself, and reads only when the next piece is asked for. */
export async function* followConversation(
	project: Project,
	{session, turn}: {session: string; turn?: number},
	pace: Pace,
): AsyncGenerator<Piece> {
	let stamp: Stamp | undefined;
	let next = fromBeginning;
	for (;;) {
		const conversation = await openConversation(project, {session: readSession(project, session)}, pace);
		if (conversation && !stamp) {
			yield {type: 'opened', origin: describeOrigin(conversation)};
			yield* readExcerpt(conversation, turn, pace);
		}
		if (conversation) {
			const {path} = conversation.source;
			const stat = statSync(path);
			const earlier = stamp;
			stamp = takeStamp(path, stat);
			const from = earlier && hasOnlyGrown(earlier, path, stat) ? next : fromBeginning;
			if (!earlier || !isUnchanged(earlier, path, stat)) next = yield* catchUp(conversation, from, pace);
		}
		yield {type: 'caught-up'};
	}
}

export const follow = operation({
	name: 'followConversation',
	summary: 'give a conversation piece by piece, and look at it anew whenever the caller has taken a `caught-up`',
	input: z.object({session: sessionField(), turn: z.optional(z.int().check(z.positive()))}),
	piece: (): z.ZodMiniType<Piece> =>
		z.discriminatedUnion('type', [
			z.object({
				type: z.literal('opened'),
				origin: z.object({speaker: safe.line, kind: sourceKindSchema(), handoff: safe.orNull(safe.id)}),
			}),
			z.object({type: z.literal('excerpt'), passages: passagesSchema(), isNumbered: safe.flag}),
			z.object({type: z.literal('passages'), start: safe.amount, passages: passagesSchema(), percent: safe.amount}),
			z.object({type: z.literal('caught-up')}),
		]),
	output: () => z.null(),
	effect: 'reads',
	offeredTo: ['screen', 'remote'],
	async run({project, signal, emit}, input) {
		for await (const piece of followConversation(project, input, new Pace(signal))) await emit(piece);
		return null;
	},
});
