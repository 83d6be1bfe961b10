import type {Command} from 'commander';
import {resumeSession} from '../actions/sessions.js';
import {openProject} from '../store/project.js';
import {printSession} from './results.js';

export function define(command: Command): void {
	command
		.description('start an ended session again, with its flags')
		.argument('<session>')
		.action(async (query: string) => {
			const project = openProject();
			await printSession(project, await resumeSession(project, query), 'Resumed');
		});
}
