import * as z from 'zod/mini';
import type {Account} from '../model/sessions/facts.js';
import type {Session} from '../model/sessions/session.js';
import type {Result} from '../system/run.js';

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

/** Where a method takes an account, none means that of this shell. */
export type Processes = {
	findAccount(session: Session): Account | undefined;
	/** The folder that an account's state lies in. Accounts that share it share one list. */
	findHome(account?: Account): string;
	/** This shell's account, for another shell to list. */
	describeShell(): Promise<Account>;
	/** Every live process of an account. */
	list(account?: Account): Promise<Result<RunningProcess[]>>;
	/** Whether it is a script at work, not a session. */
	isHeadless(process: RunningProcess, account?: Account): boolean;
	findRole(pid: number): ProcessRole;
	/** Where the conversation of a job in the agent's own host came from, if it came from another. */
	findOrigin(job: string, account?: Account): Origin | undefined;
	/** Whether a job of the agent's own host, whose process has gone, was stopped or deleted with the agent's own tools. */
	wasStopped(job: string, account?: Account): boolean;
	/**
	 * A value that is cheap to get, and that changes when a process starts or ends, or one of `pids` changes its
	 * status. It is absent where the agent cannot show that. A change at or after `since` gives a value that will not last.
	 */
	changeToken(pids: readonly number[], since?: number, account?: Account): string | undefined;
};
