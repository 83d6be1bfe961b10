import type {Command} from 'commander';
import {lookUpSession} from '../../features/sessions/look-up.js';
import {markSeen} from '../../features/sessions/seen.js';
import {readSession} from '../../model/find.js';
import {openProject} from '../../store/project.js';
import {printSession} from '../shared/results.js';

export function define(command: Command): void {
	command
		.description("mark a session's last turn as read")
		.argument('<session>')
		.action(async (query: string) => {
			const project = openProject();
			const {id} = await lookUpSession(project, query);
			await markSeen(project, id);
			await printSession(project, readSession(project, id), 'Seen:');
		});
}
