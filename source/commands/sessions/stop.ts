import type {Command} from 'commander';
import {stopSession} from '../../features/sessions/stop.js';
import {openProject} from '../../store/project.js';
import {printSession} from '../shared/results.js';

export function define(command: Command): void {
	command
		.description('end a session; it can be resumed')
		.argument('<session>')
		.action(async (query: string) => {
			const project = openProject();
			await printSession(project, await stopSession(project, query), 'Stopped');
		});
}
