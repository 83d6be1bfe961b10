import type {Command} from 'commander';
import {sendMessage} from '../features/messages/send.js';
import {openProject} from '../store/project.js';
import {shellSender} from '../tracker/who-is-calling.js';
import {finishSending} from './shared/message-result.js';
import {type WaitOptions, withWait} from './shared/options.js';

export function define(command: Command): void {
	command
		.description('send one line to a session')
		.argument('<session>')
		.argument('<text>', 'at most 2,000 characters');
	withWait(command).action(async (query: string, text: string, options: WaitOptions) => {
		const project = openProject();
		const sent = await sendMessage(project, query, text, shellSender(project));
		await finishSending(project, sent, options);
	});
}
