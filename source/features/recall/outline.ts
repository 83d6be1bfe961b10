import type {Conversation} from './conversations.js';
import {readConversation} from './read.js';
import type {Passage} from './source.js';

/** The first thing said or run in a turn, which is mostly its prompt. */
export type Outline = {lastTurn: number; first: Passage[]; last: Passage[]};

const shownTurns = {first: 2, last: 4};

/** How many turns a conversation has, and how its first and last few turns open. */
export async function outlineConversation(
	conversation: Conversation,
	accepts: (passage: Passage) => boolean,
): Promise<Outline> {
	const outline: Outline = {lastTurn: 0, first: [], last: []};
	for await (const passages of readConversation(conversation, {accepts})) {
		for (const passage of passages) {
			if (passage.turn === outline.lastTurn) continue;
			outline.lastTurn = passage.turn;
			if (outline.first.length < shownTurns.first) outline.first.push(passage);
			else outline.last = [...outline.last, passage].slice(-shownTurns.last);
		}
	}
	return outline;
}
