import type {Draft, Immutable} from 'immer';
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {type Hint, hint, step} from '../../hints.js';
import type {FactOf, Stamped} from '../../store/log.js';
import {idSchema as id} from '../../system/ids.js';
import {characterCount, hasControl, hasLineBreak} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {isWithin, minute} from '../../text/time.js';
import {type Sighting, sightingSchema} from '../sighting.js';

/** With `asUser`, the message is a line: the user's own prompt, which gets a turn to itself. */
export const senderSchema = z.object({
	name: z.string(),
	session: z.optional(id),
	model: z.optional(z.boolean()),
	asUser: z.optional(z.boolean()),
});

/** The turn, by the time of its prompt, that had ended when the user sent a line. */
const answers = () => z.optional(z.number());

export const messageFacts = {
	'message.queued': () => ({message: id, to: id, run: id, from: senderSchema, text: z.string(), answers: answers()}),
	'message.edited': () => ({message: id, text: z.string()}),
	/** It and the `other` take each other's place in the queue. */
	'message.swapped': () => ({message: id, other: id}),
	/** Why a line waits for the user; with no `reason`, it no longer does. */
	'message.paused': () => ({message: id, reason: z.optional(z.string()), answers: answers()}),
	'message.claimed': () => ({message: id, pid: z.optional(z.int())}),
	/** It is in the agent's own queue, or may be; or, with no `conversation`, the agent has refused it. */
	'message.enqueued': () => ({message: id, conversation: z.optional(z.string())}),
	/** Why it is still queued, where that is more than a turn that goes on. */
	'message.delayed': () => ({message: id, reason: z.optional(z.string())}),
	'message.released': () => ({message: id}),
	'message.delivered': () => ({message: id, to: id}),
	'message.failed': () => ({message: id, reason: z.string(), isKept: z.optional(z.boolean())}),
	'message.seen': () => ({message: id, to: id, place: sightingSchema}),
	/** The hook saw it, and the conversation cannot be read to confirm it. */
	'message.presumed': () => ({message: id, to: id}),
	'message.requeued': () => ({message: id, to: id, run: id, answers: answers()}),
};

export type MessageFact = FactOf<typeof messageFacts>;
export type Sender = z.infer<typeof senderSchema>;

export type Message = Immutable<{
	id: string;
	to: string;
	/** Messages wait for the process, not the session, so that they follow it through `/clear` and `/branch`. */
	run: string;
	from: Sender;
	text: string;
	state: 'queued' | 'delivered' | 'failed';
	queuedAt: number;
	answers?: number;
	pause?: string;
	/** When it was handed to the agent. From then on it cannot be withdrawn. */
	claimedAt?: number;
	/** The agent's process that it was handed to. */
	claimedFor?: number;
	/** It has been claimed at some time, so a receipt can still come after it was released or given up on. */
	wasClaimed?: boolean;
	/** The conversation in whose queue the agent keeps it. It is never put there twice. */
	enqueuedIn?: string;
	/** The session's hook has seen it. */
	sighting?: Sighting;
	/** It is in the conversation, though the model has not answered since. Its text is not sent again. */
	isKept?: boolean;
	isRetried?: boolean;
	/** Its receipt rests on the hook alone. */
	hookOnly?: boolean;
	settledAt?: number;
	reason?: string;
}>;

export type Messages = {readonly messages: Readonly<Record<string, Message>>; readonly queued: readonly string[]};

function changeMessage(message: Draft<Message>, fact: Stamped<MessageFact>): void {
	const unsettled = {state: 'queued', settledAt: undefined, reason: undefined, pause: undefined};
	if (fact.type === 'message.delivered' || fact.type === 'message.presumed') {
		const settledAt = message.sighting?.at ?? fact.at;
		Object.assign(message, {state: 'delivered', to: fact.to, settledAt, reason: undefined, sighting: undefined});
		if (fact.type === 'message.presumed') message.hookOnly = true;
	} else if (fact.type === 'message.seen') {
		const sighting = {...fact.place, at: fact.at};
		Object.assign(message, unsettled, {to: fact.to, sighting, claimedAt: message.claimedAt ?? fact.at});
		message.enqueuedIn = undefined;
	} else if (fact.type === 'message.enqueued') {
		message.enqueuedIn = fact.conversation;
	} else if (fact.type === 'message.edited') {
		message.text = fact.text;
	} else if (fact.type === 'message.paused') {
		Object.assign(message, {pause: fact.reason, answers: fact.answers ?? message.answers});
	} else if (fact.type === 'message.delayed') {
		if (message.state === 'queued') message.reason = fact.reason;
	} else if (message.state === 'failed') {
		if (fact.type !== 'message.requeued') return;
		const isKept = message.isKept && message.to === fact.to;
		Object.assign(message, unsettled, {to: fact.to, run: fact.run, isKept, claimedAt: undefined, sighting: undefined});
		Object.assign(message, {isRetried: true, answers: fact.answers});
	} else if (fact.type === 'message.failed') {
		Object.assign(message, {state: 'failed', settledAt: fact.at, reason: fact.reason});
		if (fact.isKept) message.isKept = true;
	} else if (fact.type !== 'message.requeued') {
		message.wasClaimed = true;
		message.claimedAt = fact.type === 'message.claimed' ? fact.at : undefined;
		if (fact.type === 'message.claimed') message.claimedFor = fact.pid;
	}
}

export function applyMessageFact(state: Draft<Messages>, fact: Stamped<MessageFact>): void {
	const message = state.messages[fact.message];
	if (fact.type === 'message.queued') {
		if (message) return;
		const {message: id, to, run, from, text, answers, at} = fact;
		state.messages[id] = {id, to, run, from, text, answers, state: 'queued', queuedAt: at};
		state.queued.push(id);
		return;
	}
	if (fact.type === 'message.swapped') {
		const pair = [fact.message, fact.other];
		if (pair.every(each => state.queued.includes(each)))
			state.queued = state.queued.map(each => (pair.includes(each) ? (pair[1 - pair.indexOf(each)] ?? each) : each));
		return;
	}
	// A receipt is the last word, even after the message was given up on.
	if (!message || message.state === 'delivered') return;
	const wasQueued = message.state === 'queued';
	changeMessage(message, fact);
	const isQueued = message.state === 'queued';
	if (isQueued && !wasQueued) state.queued.push(message.id);
	if (wasQueued && !isQueued) state.queued = state.queued.filter(other => other !== message.id);
}

export const queuedMessages = (state: Messages) => state.queued.flatMap(queued => state.messages[queued] ?? []);

/** A paused line waits for the user, so no process need watch it. */
export const movingMessages = (state: Messages) => queuedMessages(state).filter(({pause}) => !pause);

/** One whose text is in the conversation already needs only a reminder. */
export const isLine = ({from, isKept}: Message) => from.asUser === true && !isKept;

export const queuedFor = (state: Messages, run: string) => queuedMessages(state).filter(message => message.run === run);

const longestMessage = 2000;

export function checkMessageText(text: string): void {
	const fork = step('fork', {}, {inShell: ' with %', onScreen: ': press %'});
	const refuse = (cause: string, advice: string | Hint = hint`send one line; for more, write a handoff${fork}`) => {
		throw new ForklineError('bad-message', cause, advice);
	};
	if (text.trim() === '') refuse('the message is empty');
	if (hasLineBreak(text)) refuse('the message has more than one line');
	if (characterCount(text) > longestMessage) {
		refuse(`the message has ${count(characterCount(text), 'character')}, and the limit is 2,000`);
	}
	if (hasControl(text)) refuse('the message holds a control character', 'take it out, then send it again');
}

export const messagesPerMinute = 10;

/** A model may send another session ten messages a minute, and have ten waiting there. People have no limit. */
export function checkRate(state: Messages, from: Sender, run: string, now: number): void {
	if (!from.model) return;
	const sent = Object.values(state.messages).filter(
		message => message.run === run && message.from.model && message.from.session === from.session,
	);
	if (
		sent.filter(message => message.state === 'queued' || isWithin(minute, message.queuedAt, now)).length <
		messagesPerMinute
	)
		return;
	throw new ForklineError(
		'rate-limit',
		`a session may send another ${messagesPerMinute} messages a minute, and have that many waiting`,
		'wait, and say it in one line; for more, fork',
	);
}
