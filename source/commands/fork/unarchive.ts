import type {Command} from 'commander';
import {unarchiveHandoff} from '../../features/handoffs/archive.js';
import {openProject} from '../../store/project.js';
import {printHandoffs} from '../shared/results.js';

export function define(command: Command): void {
	command
		.description('bring an archived handoff back')
		.argument('<handoff>')
		.action(async (query: string) => {
			const project = openProject();
			return printHandoffs(project, await unarchiveHandoff(project, query), 'Brought back');
		});
}
