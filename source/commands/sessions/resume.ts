import type {Command} from 'commander';
import {usageError} from '../../errors.js';
import {resumeAll, resumeSession} from '../../features/sessions/resume.js';
import {confirmResumed, confirmStart, startView} from '../../features/sessions/wait-for-start.js';
import {readMachines} from '../../store/machines.js';
import {openProject} from '../../store/project.js';
import {sessionView} from '../../tracker/views.js';
import {getAsker} from '../shared/asker.js';
import {print, remark} from '../shared/output.js';
import {printStart, startLines} from '../shared/results.js';

export function define(command: Command): void {
	command
		.description('start an ended session again, with its flags')
		.argument('[session]')
		.option('--all', 'every session that a reboot or a dead host cut off')
		.option('--machine <name>', 'with --all, those of the named machine')
		.action(async (query: string | undefined, {all = false}: {all?: boolean}) => {
			if (all === (query !== undefined))
				throw usageError('resume takes one session, or --all', 'run `forkline list` to see them');
			const project = openProject();
			if (query !== undefined) {
				const start = await confirmStart(project, resumeSession(project, query));
				return printStart(project, start.session, startView(start), 'Resumed');
			}
			const {starts, failures} = await confirmResumed(project, await resumeAll(project));
			const views = starts.map(startView);
			if (failures.length > 0) process.exitCode = 1;
			const lines = [
				...views.flatMap(view => startLines('Resumed', view)),
				...failures.map(({message, hint}) => `Not resumed: ${message}; ${hint}`),
			];
			for (const {name} of getAsker() ? [] : readMachines(project))
				remark(`note: for the sessions on ${name}, run \`forkline resume --all --machine ${name}\``);
			const sessions = starts.map(({session}) => sessionView(project, session));
			return print({sessions, starts: views, failures}, () => (lines.length > 0 ? lines : ['No session was cut off.']));
		});
}
