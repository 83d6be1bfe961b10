import type {Command} from 'commander';
import {newSession} from '../actions/sessions.js';
import {openProject} from '../store/project.js';
import {claudeFlags, type FlagOptions, withClaudeFlags} from './options.js';
import {printSession} from './results.js';

export function define(command: Command): void {
	command
		.description('start a root session')
		.argument('[prompt]', 'its first prompt')
		.option('--name <name>', 'its name');
	withClaudeFlags(command).action(async (prompt: string | undefined, options: FlagOptions & {name?: string}) => {
		const project = openProject();
		const session = await newSession(project, {
			cwd: process.cwd(),
			prompt,
			name: options.name,
			args: claudeFlags(options),
		});
		await printSession(project, session, 'Started');
	});
}
