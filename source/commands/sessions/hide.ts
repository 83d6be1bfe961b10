import type {Command} from 'commander';
import {hideSession} from '../../features/sessions/organise.js';
import {openProject} from '../../store/project.js';
import {printSession} from '../shared/results.js';

export function define(command: Command): void {
	command
		.description('take a session out of the list; nothing is stopped or deleted')
		.argument('<session>')
		.option('--undo', 'show it again')
		.action(async (query: string, {undo}: {undo?: boolean}) => {
			const project = openProject();
			await printSession(project, await hideSession(project, query, !undo), undo ? 'Showing' : 'Hid');
		});
}
