import type {Command} from 'commander';
import {renameSession} from '../../features/sessions/organise.js';
import {openProject} from '../../store/project.js';
import {printSession} from '../shared/results.js';

export function define(command: Command): void {
	command
		.description('give a session another name')
		.argument('<session>')
		.argument('<name>')
		.action(async (query: string, name: string) => {
			const project = openProject();
			await printSession(project, await renameSession(project, query, name), 'Renamed to');
		});
}
