import * as z from 'zod/mini';

/** A live process, as its agent lists it. The running cache stores these, so the fields keep their names. */
export const runningProcessSchema = z.object({
	pid: z.int(),
	cwd: z.string(),
	startedAt: z.number(),
	/** The job, if it runs in the agent's own host. */
	id: z.optional(z.string()),
	/** The conversation that it holds. */
	sessionId: z.optional(z.string()),
	name: z.optional(z.string()),
	status: z.catch(z.optional(z.enum(['idle', 'busy', 'waiting'])), undefined),
	waitingFor: z.optional(z.string()),
	isNamedByUser: z.optional(z.boolean()),
	/** It is idle, and something that it started still runs. */
	hasBackground: z.optional(z.boolean()),
	/** It is idle by its transcript, whose last turn ended at this time. */
	turnEndedAt: z.optional(z.number()),
	/** It is busy, and its transcript's last turn was still going on at this time. */
	lastStepAt: z.optional(z.number()),
});

export type RunningProcess = z.infer<typeof runningProcessSchema>;

/** A `helper`, such as a teammate, works for a session and is none. A `spare` becomes a session at its first prompt. */
export type ProcessRole = 'session' | 'helper' | 'spare';

/** A conversation that was moved to another process, or copied to one. The agent may not say which conversation. */
export type Origin = {by: 'move' | 'fork'; conversation?: string};
