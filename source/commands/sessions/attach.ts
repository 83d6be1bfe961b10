import type {Command} from 'commander';
import {isAtPrompt} from '../../api/prompt.js';
import {ForklineError} from '../../errors.js';
import {attachSession} from '../../features/sessions/attach.js';
import {captureScreen} from '../../features/sessions/preview.js';
import {readSession} from '../../model/find.js';
import {openProject, type Project} from '../../store/project.js';
import {attachWithoutStrayKeys} from '../../system/typed-ahead.js';
import {remark} from '../shared/output.js';
import {printSession} from '../shared/results.js';
import {lendTerminal, withRawTerminal} from '../shared/terminal.js';

async function findAttachment(project: Project, query: string) {
	const attach = () => attachSession(project, query, {hasTerminal: Boolean(process.stdin.isTTY)});
	if (!process.stdin.isTTY) return attach();
	return attachWithoutStrayKeys({
		// The Enter that ran this command came before the process began.
		askedAt: 0,
		isAtPrompt: () => isAtPrompt(project, query),
		attach,
		captureScreen: ({session}) => captureScreen(readSession(project, session)),
	});
}

async function showSession(project: Project, query: string) {
	const {command: viewer, wayBack, session, advice} = await findAttachment(project, query);
	if (viewer && !process.stdin.isTTY)
		throw new ForklineError('no-terminal', 'attach needs a terminal', 'run it in one');
	if (advice) remark(advice);
	remark(`To come back: ${wayBack}`);
	if (viewer && !(await lendTerminal(viewer))) {
		throw new ForklineError(
			'attach-failed',
			'the session could not be shown',
			'run `forkline list` to see whether it still runs',
		);
	}
	return {session, verb: viewer ? 'Left' : 'Switched to'};
}

export function define(command: Command): void {
	command
		.description('show a session in this terminal')
		.argument('<session>')
		.action(async (query: string) => {
			const project = openProject();
			const {session, verb} = await withRawTerminal(() => showSession(project, query));
			await printSession(project, readSession(project, session), verb);
		});
}
