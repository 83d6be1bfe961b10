// Messages that another machine sends. That machine makes the id, so asking twice is the same as asking once.

import * as z from 'zod/mini';
import {type Failure, toFailure, usageError} from '../../errors.js';
import {matchHandoff, readSession} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {checkMessageText, type Message, type Sender, senderSchema} from '../../model/messages/message.js';
import {changeMessages, readMessages, recordMessages} from '../../model/messages/message-log.js';
import {operation} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {type Identity, readMachines} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {idSchema} from '../../system/ids.js';
import {printable} from '../../text/printable.js';
import {refresh} from '../../tracker/refresh.js';
import {messageView} from '../../tracker/views.js';
import {findWithSuccessors} from '../sessions/look-up.js';
import {matchMessage, retryMessage, sendMessage, waitForMessage, withdrawMessage} from './queue.js';

export type RemoteMessage = {id: string; to: string; text: string; from: Sender};

/** A session is named by its address, which an answer can be sent to. No part of a name can end the envelope. */
export function nameRemoteSender(project: Project, peer: Identity, from: Sender): Sender {
	const machine = readMachines(project).find(({id}) => id === peer.id)?.name ?? peer.label;
	const session = /^session "(.*)"$/s.exec(from.name)?.[1];
	const plain = (text: string) => printable(text).replaceAll(']', ')');
	if (!from.model) return {name: plain(`${from.name} on ${machine}`), asUser: from.asUser};
	const name = session === undefined ? `another agent on ${machine}` : `session "${machine}:${session}"`;
	return {name: plain(name), session: from.session, model: true};
}

const findMessage = (project: Project, id: string) => readMessages(project).messages[id];

/** Queues the message, unless it is here already. With `isRetry`, one that has failed is queued again. */
async function takeMessage(project: Project, message: RemoteMessage, isRetry: boolean): Promise<Message> {
	const {id, to, text, from} = message;
	const known = findMessage(project, id);
	if (known) return isRetry ? retryMessage(project, id, from) : known;
	try {
		return await sendMessage(project, to, text, from, id);
	} catch (error) {
		// An earlier try, whose link was cut, may have queued it meanwhile.
		const queued = findMessage(project, id);
		if (queued) return queued;
		throw error;
	}
}

/** One that has not come is recorded as withdrawn, so that a try which is still on its way changes nothing. */
async function takeBackMessage(project: Project, {id, to, text, from}: RemoteMessage): Promise<Message> {
	checkMessageText(text);
	await changeMessages(project, ({messages}) => {
		if (messages[id]) return;
		const session = readSession(project, to);
		recordMessages(
			project,
			{type: 'message.queued', message: id, to: session.id, run: session.run?.id ?? session.id, from, text},
			{type: 'message.failed', message: id, reason: 'withdrawn'},
		);
	});
	const known = findMessage(project, id);
	return known?.reason === 'withdrawn' ? known : withdrawMessage(project, id);
}

const describe = (project: Project, message: Message) => ({
	...messageView(message),
	toName: readJournal(project).sessions[message.to]?.name ?? message.to,
});

/** A message as its machine tells of it. */
export type ToldMessage = ReturnType<typeof describe>;

const toldSchema = () => z.extend(safe.message.def.getter(), {toName: safe.line});

/** A refusal travels as a result. So whatever a call throws, it is unknown whether this machine acted. */
export type Reply = {message: ToldMessage | null; refusal: Failure | null};

const replySchema = () => z.object({message: safe.orNull(toldSchema()), refusal: safe.orNull(safe.failure)});

async function reply(project: Project, id: string, trying: Promise<unknown>): Promise<Reply> {
	const refusal = await trying.then(() => null, toFailure);
	const known = findMessage(project, id);
	return {message: known ? describe(project, known) : null, refusal};
}

export const take = operation({
	name: 'takeMessage',
	summary: 'queue, retry or withdraw a message of the machine that asks',
	input: z.object({
		id: idSchema,
		to: z.string(),
		text: z.string(),
		from: senderSchema,
		intent: z.enum(['send', 'retry', 'withdraw']),
	}),
	output: replySchema,
	effect: 'writes',
	offeredTo: ['remote'],
	async run({project, caller: {peer}}, {intent, ...input}) {
		if (!peer) throw usageError('only another machine can ask for this', 'report this');
		const message = {...input, from: nameRemoteSender(project, peer, input.from)};
		const taking =
			intent === 'withdraw' ? takeBackMessage(project, message) : takeMessage(project, message, intent === 'retry');
		return reply(project, input.id, taking);
	},
});

export const awaitMessage = operation({
	name: 'awaitMessage',
	summary: 'wait until a message is settled, or some seconds have passed',
	input: z.object({id: idSchema, seconds: z.number().check(z.nonnegative(), z.maximum(60))}),
	output: replySchema,
	effect: 'reads',
	offeredTo: ['remote'],
	run: ({project}, {id, seconds}) => reply(project, id, waitForMessage(project, id, seconds)),
});

export const report = operation({
	name: 'readMessages',
	summary:
		'give those of some messages that are here, and all that went to a session, with what that session is called',
	input: z.object({ids: z.array(idSchema), session: z.optional(z.string())}),
	output: () => z.object({messages: safe.list(toldSchema(), 20_000), addressees: safe.list(safe.line)}),
	effect: 'reads',
	offeredTo: ['remote'],
	async run({project}, {ids, session}) {
		await refresh(project);
		const sessions = session === undefined ? [] : await findWithSuccessors(project, session);
		const wanted = Object.values(readMessages(project).messages).filter(
			message => ids.includes(message.id) || sessions.some(({id}) => id === message.to),
		);
		return {
			messages: wanted.map(message => describe(project, message)),
			addressees: sessions.flatMap(({id, name}) => [id, name]),
		};
	},
});

export const identify = operation({
	name: 'matchMessage',
	summary: "find a message by the start of its id, unless that is a handoff's name",
	input: z.object({query: z.string()}),
	output: () => z.nullable(toldSchema()),
	effect: 'reads',
	offeredTo: ['remote'],
	async run({project}, {query}) {
		const message = matchHandoff(readJournal(project), query) ? undefined : matchMessage(project, query);
		return message ? describe(project, message) : null;
	},
});
