import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {powersVariable} from '../../model/sessions/powers.js';
import {field, operation} from '../../operation.js';
import {holdToSession} from '../sessions/caller-powers.js';
import {startFork} from './create.js';

/** It takes a goal alone, so the receiver gets nothing that the caller does not have. */
export const forkSession = operation({
	name: 'fork_session',
	summary:
		'Fork this session: Forkline writes a handoff and starts a new session on it. Call it only when the user has asked for a fork.',
	input: z.object({goal: field(z.optional(z.string()), {help: 'What the next session is for'})}),
	effect: 'starts',
	offeredTo: ['agent'],
	async run({project, caller: {session}}, {goal}) {
		if (!session)
			throw new ForklineError(
				'not-found',
				'Forkline does not know this session, so it cannot fork it',
				'run `forkline doctor`',
			);
		await holdToSession(project, session.id);
		const {id, task} = await startFork(project, {source: session.id, goal, open: true}).finally(() => {
			// The server lives on, and the worker has them by now.
			delete process.env[powersVariable];
		});
		return `The handoff "${task}" (${id}) is being written. Forkline will then open a session on it.`;
	},
});
