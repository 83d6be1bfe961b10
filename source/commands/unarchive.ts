import type {Command} from 'commander';
import {unarchiveHandoff} from '../actions/archive.js';
import {openProject} from '../store/project.js';
import {printHandoffs} from './results.js';

export function define(command: Command): void {
	command
		.description('bring an archived handoff back')
		.argument('<handoff>')
		.action((query: string) => {
			const project = openProject();
			return printHandoffs(project, unarchiveHandoff(project, query), 'Brought back');
		});
}
