import type {Command} from 'commander';
import {ForklineError} from '../../errors.js';
import {attachSession} from '../../features/sessions/attach.js';
import {readSession} from '../../model/find.js';
import {openProject} from '../../store/project.js';
import {remark} from '../shared/output.js';
import {printSession} from '../shared/results.js';
import {lendTerminal} from '../shared/terminal.js';

export function define(command: Command): void {
	command
		.description('show a session in this terminal')
		.argument('<session>')
		.action(async (query: string) => {
			const project = openProject();
			const {command: viewer, wayBack, session} = await attachSession(project, query);
			if (viewer && !process.stdin.isTTY)
				throw new ForklineError('no-terminal', 'attach needs a terminal', 'run it in one');
			remark(`To come back: ${wayBack}`);
			if (viewer && !(await lendTerminal(viewer)))
				throw new ForklineError(
					'attach-failed',
					'the session could not be shown',
					'run `forkline list` to see whether it still runs',
				);
			await printSession(project, readSession(project, session), viewer ? 'Left' : 'Switched to');
		});
}
