import * as z from 'zod/mini';
import {readAddress} from '../../model/find.js';
import type {Message} from '../../model/messages/message.js';
import {argument, defaultTimeout, operation, sessionField, type Waiting, waitFields} from '../../operation.js';
import type {Project} from '../../store/project.js';
import {refuseIfShutOut} from '../../tracker/sandbox.js';
import {messageState} from '../../tracker/view-words.js';
import {type MessageView, messageView} from '../../tracker/views.js';
import {findSender} from '../../tracker/who-is-calling.js';
import {type RemoteMessageView, sendToMachine} from './outbox.js';
import {sendMessage, waitForMessage} from './queue.js';

export type SentMessage = MessageView | RemoteMessageView;

export const describeSent = ({state, ...message}: SentMessage) =>
	state === 'unknown' ? state : messageState({...message, state});

export const sentLine = (message: SentMessage) => `Message ${message.id}: ${describeSent(message)}`;

/** How many seconds to wait for the receipt, if at all. */
export const readWait = ({wait, timeout = defaultTimeout}: Waiting) => (wait ? timeout : undefined);

export async function awaitIfAsked(project: Project, sent: Message, waiting: Waiting): Promise<MessageView> {
	const wait = readWait(waiting);
	return messageView(wait === undefined ? sent : await waitForMessage(project, sent.id, wait));
}

export const send = operation({
	name: 'send',
	summary: 'send one line to a session',
	input: z.object({session: sessionField(), text: argument('<text>', 'at most 2,000 characters'), ...waitFields()}),
	effect: 'writes',
	offeredTo: ['shell', 'screen'],
	async run(context, {session, text, ...waiting}): Promise<{message: SentMessage}> {
		const {project, remotes} = context;
		refuseIfShutOut(project);
		const {machine, name: to} = readAddress(project, session);
		const from = findSender(context);
		if (!machine) return {message: await awaitIfAsked(project, await sendMessage(project, to, text, from), waiting)};
		const {message, isRepeat} = await sendToMachine(
			{project, remotes, machine},
			{to, text, from, wait: readWait(waiting)},
		);
		if (isRepeat)
			context.remark(`note: these are the words of message ${message.id}, which had no answer, so it is that message`);
		return {message};
	},
	text: ({message}) => sentLine(message),
});
