// Messages that another machine sends. That machine makes the id, so asking twice is the same as asking once.
import {readSession} from '../../model/find.js';
import {checkMessageText, type Message, type Sender} from '../../model/messages/message.js';
import {changeMessages, readMessages, recordMessages} from '../../model/messages/message-log.js';
import {type Identity, readMachines} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {printable} from '../../text/printable.js';
import {retryMessage, sendMessage, withdrawMessage} from './send.js';

export type RemoteMessage = {id: string; to: string; text: string; from: Sender};

/** A session is named by its address, which an answer can be sent to. No part of a name can end the envelope. */
export function nameRemoteSender(project: Project, peer: Identity, from: Sender): Sender {
	const machine = readMachines(project).find(({id}) => id === peer.id)?.name ?? peer.label;
	const session = /^session "(.*)"$/s.exec(from.name)?.[1];
	const plain = (text: string) => printable(text).replaceAll(']', ')');
	if (!from.model) return {name: plain(`${from.name} on ${machine}`)};
	const name = session === undefined ? `another agent on ${machine}` : `session "${machine}:${session}"`;
	return {name: plain(name), session: from.session, model: true};
}

const findMessage = (project: Project, id: string) => readMessages(project).messages[id];

/** Queues the message, unless it is here already. With `isRetry`, one that has failed is queued again. */
export async function takeMessage(project: Project, message: RemoteMessage, isRetry: boolean): Promise<Message> {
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
export async function takeBackMessage(project: Project, {id, to, text, from}: RemoteMessage): Promise<Message> {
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
