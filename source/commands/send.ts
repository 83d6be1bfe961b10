import type {Command} from 'commander';
import {sendMessage, shellSender} from '../features/messages/send.js';
import {waitForMessage} from '../features/messages/wait.js';
import {openProject} from '../store/project.js';
import {messageView} from '../tracker/views.js';
import {defaultTimeout, type WaitOptions, withWait} from './shared/options.js';
import {print} from './shared/output.js';

export function define(command: Command): void {
	command
		.description('send one line to a session')
		.argument('<session>')
		.argument('<text>', 'at most 2,000 characters');
	withWait(command).action(async (query: string, text: string, {wait, timeout = defaultTimeout}: WaitOptions) => {
		const project = openProject();
		const sent = await sendMessage(project, query, text, shellSender(project));
		const message = wait ? await waitForMessage(project, sent.id, timeout) : sent;
		await print({message: messageView(message)}, `Message ${message.id}: ${message.state}`);
	});
}
