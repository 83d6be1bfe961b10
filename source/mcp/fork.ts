// The `fork_session` tool. It takes a goal alone, so the receiver gets nothing that the caller does not have.

import {ForklineError} from '../errors.js';
import {startFork} from '../features/fork/fork.js';
import {holdToSession} from '../features/sessions/caller-powers.js';
import {powersVariable} from '../model/sessions/powers.js';
import {identifyCaller} from './tools.js';

export async function forkSession({goal}: {goal?: string}): Promise<string> {
	const {project, session} = await identifyCaller();
	if (!session) {
		throw new ForklineError(
			'not-found',
			'Forkline does not know this session, so it cannot fork it',
			'run `forkline doctor`',
		);
	}
	await holdToSession(project, session.id);
	const {handoff} = await startFork(project, {source: session.id, goal, open: true}).finally(() => {
		// The server lives on, and the worker has them by now.
		delete process.env[powersVariable];
	});
	return `The handoff "${handoff.task}" (${handoff.id}) is being written. Forkline will then open a session on it.`;
}
