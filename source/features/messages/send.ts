import {refuseSecrets} from '../../documents/secrets/redact.js';
import {ForklineError, usageError} from '../../errors.js';
import {match} from '../../model/find.js';
import {raiseFlag} from '../../model/messages/inbox.js';
import {changeMessages, readMessages, recordMessages} from '../../model/messages/log.js';
import {checkMessageText, type Message, type Sender} from '../../model/messages/message.js';
import {checkRate} from '../../model/messages/rate.js';
import type {Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {callCourier} from '../../tracker/courier.js';
import {confirmMessages} from '../../tracker/message-receipts.js';
import {findAddressee} from './addressee.js';

function readMessage(project: Project, id: string): Message {
	const message = readMessages(project).messages[id];
	if (message) return message;
	throw new ForklineError('not-found', `this project has no message "${id}"`, 'run `forkline messages` to see them');
}

/** Another machine makes the id of a message that it sends. */
export async function sendMessage(
	project: Project,
	query: string,
	text: string,
	from: Sender,
	message = newId(),
): Promise<Message> {
	checkMessageText(text);
	await refuseSecrets(text, 'the message');
	const {session, run} = await findAddressee(project, query);
	await changeMessages(project, state => {
		checkRate(state, from, run.id, Date.now());
		raiseFlag(project.store, run.id);
		recordMessages(project, {type: 'message.queued', message, to: session.id, run: run.id, from, text});
	});
	// The message is safe by now, and a ring that fails is made up for.
	attempt(() => callCourier(project, session, run.id));
	return readMessage(project, message);
}

/** A model must not speak in the name of the user, or of another session. */
export function requireOwnMessage(from: Sender, by: Sender): void {
	if (!by.model || (from.model && from.session === by.session)) return;
	throw usageError('a session can retry only its own messages', 'send a new message');
}

/** Queues a failed message again. One that is on its way or has arrived is left as it is, so none arrives twice. */
export async function retryMessage(project: Project, id: string, by: Sender): Promise<Message> {
	await confirmMessages(project, [readMessage(project, id)]);
	const message = readMessage(project, id);
	if (message.state !== 'failed') return message;
	requireOwnMessage(message.from, by);
	const {session, run} = await findAddressee(project, message.to);
	await changeMessages(project, state => {
		checkRate(state, by, run.id, Date.now());
		raiseFlag(project.store, run.id);
		recordMessages(project, {type: 'message.requeued', message: id, to: session.id, run: run.id});
	});
	attempt(() => callCourier(project, session, run.id));
	return readMessage(project, id);
}

export function matchMessage(project: Project, query: string): Message | undefined {
	return match(Object.values(readMessages(project).messages), query, {
		noun: 'message',
		listing: 'forkline messages',
		getName: message => message.id,
		isPutAway: message => message.state !== 'queued',
	});
}

export async function withdrawMessage(project: Project, id: string): Promise<Message> {
	await changeMessages(project, () => {
		const {state, claimedAt} = readMessage(project, id);
		if (state !== 'queued' || claimedAt !== undefined) {
			const cause = {failed: 'has failed', delivered: 'was delivered', queued: 'is on its way into the session'}[state];
			throw new ForklineError(
				'not-queued',
				`that message ${cause}, so it cannot be withdrawn`,
				'send another to correct it',
			);
		}
		recordMessages(project, {type: 'message.failed', message: id, reason: 'withdrawn'});
	});
	return readMessage(project, id);
}
