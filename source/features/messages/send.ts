import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {readAddress} from '../../model/find.js';
import type {Message, Sender} from '../../model/messages/message.js';
import {
	argument,
	defaultTimeout,
	field,
	type Origin,
	operation,
	sessionField,
	toggle,
	type Waiting,
	waitFields,
} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {refuseIfShutOut} from '../../tracker/sandbox.js';
import {messageState} from '../../tracker/view-words.js';
import {type MessageView, messageView} from '../../tracker/views.js';
import {findSender} from '../../tracker/who-is-calling.js';
import {type RemoteMessageView, sendToMachine} from './outbox.js';
import {changeMessage, retryMessage, sendMessage, waitForMessage} from './queue.js';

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

export function requireUser(origin: Origin): Sender {
	const from = findSender(origin);
	if (!from.model) return from;
	throw new ForklineError(
		'inside-session',
		`only the user can speak as the user, and this is ${from.name}`,
		'send it as a notification',
	);
}

export const send = operation({
	name: 'send',
	summary: 'send one line to a session',
	input: z.object({
		session: sessionField(),
		text: argument('<text>', 'at most 2,000 characters'),
		asUser: toggle('--as-user', 'as your own prompt, and not as a notification'),
		...waitFields(),
	}),
	effect: 'writes',
	offeredTo: ['shell', 'screen'],
	async run(context, {session, text, asUser, ...waiting}): Promise<{message: SentMessage}> {
		const {project, remotes} = context;
		refuseIfShutOut(project);
		const {machine, name: to} = readAddress(project, session);
		const from = asUser ? {...requireUser(context), asUser} : findSender(context);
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

export const change = operation({
	name: 'changeMessage',
	summary: 'give a queued message other words, move it by one place, or send it though it has failed or is paused',
	input: z.object({
		message: field(z.string(), {names: 'message'}),
		text: z.optional(z.string()),
		step: z.optional(z.literal([-1, 1])),
	}),
	output: () => safe.message,
	effect: 'writes',
	offeredTo: ['screen', 'remote'],
	async run(context, {message: id, text, step}) {
		const by = requireUser(context);
		const isChange = text !== undefined || step !== undefined;
		return messageView(
			await (isChange ? changeMessage(context.project, id, {text, step}) : retryMessage(context.project, id, by)),
		);
	},
	text: (_, {input: {text, step}}) =>
		step ? 'Moved the message' : text ? 'Changed the message' : 'Sending the message',
});
