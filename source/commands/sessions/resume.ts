import type {Command} from 'commander';
import {usageError} from '../../errors.js';
import {resumeAll, resumeSession} from '../../features/sessions/resume.js';
import {openProject} from '../../store/project.js';
import {sessionView} from '../../tracker/views.js';
import {print} from '../shared/output.js';
import {printSession} from '../shared/results.js';

export function define(command: Command): void {
	command
		.description('start an ended session again, with its flags')
		.argument('[session]')
		.option('--all', 'every session that a reboot or a dead host cut off')
		.action(async (query: string | undefined, {all = false}: {all?: boolean}) => {
			if (all === (query !== undefined))
				throw usageError('resume takes one session, or --all', 'run `forkline list` to see them');
			const project = openProject();
			if (query !== undefined) return printSession(project, await resumeSession(project, query), 'Resumed');
			const {resumed, failures} = await resumeAll(project);
			if (failures.length > 0) process.exitCode = 1;
			const lines = [
				...resumed.map(({name, id}) => `Resumed ${name} (${id})`),
				...failures.map(({message, hint}) => `Not resumed: ${message}; ${hint}`),
			];
			return print({sessions: resumed.map(session => sessionView(project, session)), failures}, () =>
				lines.length > 0 ? lines : ['No session was cut off.'],
			);
		});
}
