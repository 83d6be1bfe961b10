import * as z from 'zod/mini';
import {usageError} from '../../errors.js';
import {matchHandoff} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import type {Message} from '../../model/messages/message.js';
import {readMessages} from '../../model/messages/message-log.js';
import {senderSchema} from '../../model/messages/outbox.js';
import type {Project} from '../../store/project.js';
import {idSchema} from '../../system/ids.js';
import {refresh} from '../../tracker/refresh.js';
import {messageView} from '../../tracker/views.js';
import {toRefusal} from '../ssh/refusal.js';
import {defineOperation, optionalText} from './operation.js';

const describe = (project: Project, message: Message) => ({
	...messageView(message),
	toName: readJournal(project).sessions[message.to]?.name ?? message.to,
});

const takenInput = z.object({
	id: idSchema,
	to: z.string(),
	text: z.string(),
	from: senderSchema,
	intent: z.enum(['send', 'retry', 'withdraw']),
});

export const farMessageOperations = {
	takeMessage: defineOperation(takenInput, async ({project, peer}, {intent, ...input}) => {
		if (!peer) throw usageError('only another machine can ask for this', 'report this');
		const {nameRemoteSender, takeBackMessage, takeMessage} = await import('../../features/messages/remote.js');
		const message = {...input, from: nameRemoteSender(project, peer, input.from)};
		const taking =
			intent === 'withdraw' ? takeBackMessage(project, message) : takeMessage(project, message, intent === 'retry');
		const refused = await taking.then(() => undefined, toRefusal);
		const known = readMessages(project).messages[input.id];
		return {message: known ? describe(project, known) : null, refusal: refused?.refusal ?? null};
	}),

	/** Returns when the message is settled, or after `seconds`. */
	awaitMessage: defineOperation(
		z.object({id: idSchema, seconds: z.number().check(z.nonnegative(), z.maximum(60))}),
		async ({project}, {id, seconds}) => {
			const {waitForMessage} = await import('../../features/messages/send.js');
			const refused = await waitForMessage(project, id, seconds).then(() => undefined, toRefusal);
			const known = readMessages(project).messages[id];
			return {message: known ? describe(project, known) : null, refusal: refused?.refusal ?? null};
		},
	),

	/** Those of the `ids` that are here, and all that went to `session`. `addressees` is what that session is called. */
	readMessages: defineOperation(
		z.object({ids: z.array(idSchema), session: optionalText}),
		async ({project}, {ids, session}) => {
			const {findWithSuccessors} = await import('../../features/sessions/look-up.js');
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
	),

	/** A handoff's name may begin like a message's id, and then the handoff is meant. */
	matchMessage: defineOperation(z.object({query: z.string()}), async ({project}, {query}) => {
		const {matchMessage} = await import('../../features/messages/send.js');
		const message = matchHandoff(readJournal(project), query) ? undefined : matchMessage(project, query);
		return message ? describe(project, message) : null;
	}),
};
