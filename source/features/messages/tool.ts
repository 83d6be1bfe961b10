import * as z from 'zod/mini';
import {messagesPerMinute} from '../../model/messages/message.js';
import {field, operation} from '../../operation.js';
import {send} from './send.js';

export const sendMessageTool = operation({
	name: 'send_message',
	summary: `Send one line to another session. It passes on no responsibility. At most ${messagesPerMinute} a minute to one session.`,
	input: z.object({
		to: field(z.string(), {help: "The session's name or id; machine:name for one on another machine"}),
		text: field(z.string(), {help: 'One line of at most 2,000 characters'}),
	}),
	effect: 'writes',
	offeredTo: ['agent'],
	async run(context, {to, text}) {
		const {id, state} = (await send.run(context, {session: to, text})).message;
		return `Message ${id} is ${state}.${state === 'queued' ? ' It arrives when that session is idle.' : ''}`;
	},
});
