import * as z from 'zod/mini';
import {messageView} from '../../tracker/views.js';
import {defineOperation} from './operation.js';

export const messageOperations = {
	sendMessage: defineOperation(
		z.object({session: z.string(), text: z.string()}),
		async ({project}, {session, text}) => {
			const {sendMessage} = await import('../../features/messages/send.js');
			const {screenSender} = await import('../../tracker/who-is-calling.js');
			return messageView(await sendMessage(project, session, text, screenSender(project)));
		},
	),

	withdrawMessage: defineOperation(z.object({message: z.string()}), async ({project}, {message}) => {
		const {withdrawMessage} = await import('../../features/messages/send.js');
		await withdrawMessage(project, message);
		return null;
	}),
};
