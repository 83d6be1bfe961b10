// The messages that this machine has sent to others. Each is recorded here before it leaves.

import {join} from 'node:path';
import type {Draft, Immutable} from 'immer';
import * as z from 'zod/mini';
import {defineLog, type FactOf, type Stamped} from '../../store/log.js';
import type {Project} from '../../store/project.js';
import {idSchema as id} from '../../system/ids.js';
import {isAlive, type Process, processSchema} from '../../system/process.js';
import {isWithin, minute} from '../../text/time.js';
import {senderSchema} from './message.js';

/** `to` is the session as the sender named it, and `machine` the id of its machine. */
const draftSchema = z.object({machine: id, to: z.string(), from: senderSchema, text: z.string()});
export type MessageDraft = z.infer<typeof draftSchema>;

/** How a message stood when its machine was last heard from. One that never got there has no `session`. */
const standingSchema = z.object({
	state: z.enum(['queued', 'delivered', 'failed']),
	session: z.optional(z.object({id: z.string(), name: z.string()})),
	reason: z.nullable(z.string()),
	hookOnly: z.boolean(),
	settledAt: z.nullable(z.number()),
});
export type Standing = z.infer<typeof standingSchema>;

const outboxFacts = {
	'outbox.tried': () => ({message: id, draft: draftSchema, process: processSchema}),
	'outbox.heard': () => ({message: id, standing: standingSchema}),
	/** The sender was told how it stands. */
	'outbox.answered': () => ({message: id}),
	/** The sender was told that the link failed. */
	'outbox.cut': () => ({message: id}),
	/** The first try was refused, so there is no such message. */
	'outbox.refused': () => ({message: id}),
};
type OutboxFact = FactOf<typeof outboxFacts>;

export type Outgoing = Immutable<
	MessageDraft & {
		id: string;
		writtenAt: number;
		/** Without it, the message's outcome is unknown. */
		standing?: Standing;
		heardAt?: number;
		/** The process that is sending it. */
		process?: Process;
		isAnswered: boolean;
	}
>;

type Outbox = {readonly messages: Readonly<Record<string, Outgoing>>};

function applyOutboxFact({messages}: Draft<Outbox>, fact: Stamped<OutboxFact>): void {
	if (fact.type === 'outbox.tried') {
		messages[fact.message] ??= {...fact.draft, id: fact.message, writtenAt: fact.at, isAnswered: false};
	}
	const message = messages[fact.message];
	if (!message) return;
	if (fact.type === 'outbox.tried') {
		Object.assign(message, {process: fact.process, isAnswered: false});
		if (message.standing?.state === 'failed') message.standing = undefined;
	} else if (fact.type === 'outbox.heard') {
		// A receipt is the last word, though an older answer may be recorded after it.
		if (message.standing?.state !== 'delivered') Object.assign(message, {standing: fact.standing, heardAt: fact.at});
	} else if (fact.type === 'outbox.refused') {
		delete messages[fact.message];
	} else {
		Object.assign(message, {process: undefined, isAnswered: fact.type === 'outbox.answered'});
	}
}

export const outboxLog = defineLog<OutboxFact, Outbox>({
	facts: outboxFacts,
	empty: () => ({messages: {}}),
	apply: applyOutboxFact,
});

export const outboxPath = (project: Project) => join(project.store, 'outbox.jsonl');

/** Oldest first. */
export const readOutbox = (project: Project) => Object.values(outboxLog.read(outboxPath(project)).state.messages);

export const findOutgoing = (project: Project, message: string) => readOutbox(project).find(({id}) => id === message);

export const recordOutbox = (project: Project, ...facts: OutboxFact[]) => outboxLog.append(outboxPath(project), facts);

/** Once a message is known to have arrived, the same words soon mean a new message. */
const repeatSpan = 10 * minute;

function mayBeRepeated({isAnswered, process, standing, heardAt = 0}: Outgoing, now: number): boolean {
	if (isAnswered || (process && isAlive(process))) return false;
	return standing?.state !== 'delivered' || isWithin(repeatSpan, heardAt, now);
}

/** The message that a sender means who has had no answer, and sends the same words again. */
export function findRepeated(outbox: readonly Outgoing[], draft: MessageDraft, now: number): Outgoing | undefined {
	const isSameSender = ({from}: Outgoing) =>
		(['session', 'model', 'asUser'] as const).every(field => from[field] === draft.from[field]);
	const isSameAddressee = ({machine, to, standing}: Outgoing) =>
		machine === draft.machine && [to, standing?.session?.id, standing?.session?.name].includes(draft.to);
	return outbox.findLast(
		each => each.text === draft.text && isSameSender(each) && isSameAddressee(each) && mayBeRepeated(each, now),
	);
}
