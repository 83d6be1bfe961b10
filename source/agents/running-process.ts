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
});

export type RunningProcess = z.infer<typeof runningProcessSchema>;
