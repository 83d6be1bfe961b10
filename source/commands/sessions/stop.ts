import type {Command} from 'commander';
import {refuseDraft} from '../../features/sessions/draft.js';
import {lookUpLive} from '../../features/sessions/look-up.js';
import {stopSession} from '../../features/sessions/stop.js';
import {openProject} from '../../store/project.js';
import {isUser, whoIsCalling} from '../../tracker/who-is-calling.js';
import {printSession} from '../shared/results.js';

export function define(command: Command): void {
	command
		.description('end a session; it can be resumed')
		.argument('<session>')
		.action(async (query: string) => {
			const project = openProject();
			if (!isUser(whoIsCalling())) await refuseDraft(project, await lookUpLive(project, query), ['typed']);
			await printSession(project, await stopSession(project, query), 'Stopped');
		});
}
