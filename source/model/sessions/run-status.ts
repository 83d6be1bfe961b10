import {join} from 'node:path';
import * as z from 'zod/mini';
import {readJson, remove, tryStat, writeWhole} from '../../system/files.js';
import {idSchema as id} from '../../system/ids.js';
import {isOfOtherComputer, processSchema} from '../../system/process.js';
import {runsOfPid} from './session.js';

const firstLineSchema = z.object({handoff: id, line: z.string()});
const backgroundSchema = z.object({type: z.string(), description: z.string()});

export type BackgroundTask = z.infer<typeof backgroundSchema>;

/** What a run's hooks last saw. It spares them reading the journal, and is made anew from it if lost. */
const runStatusSchema = z.looseObject({
	v: z.literal(1),
	at: z.number(),
	run: id,
	session: id,
	conversation: z.string(),
	process: processSchema,
	status: z.enum(['working', 'waiting', 'idle']),
	waitingFor: z.optional(z.string()),
	signedOut: z.optional(z.boolean()),
	/** Why the last turn failed. */
	error: z.optional(z.string()),
	outOfQuota: z.optional(z.boolean()),
	/** The user interrupted the last turn. */
	isInterrupted: z.optional(z.boolean()),
	/** What was still running when the last turn ended. */
	background: z.optional(z.array(backgroundSchema)),
	prompted: z.boolean(),
	promptedAt: z.optional(z.number()),
	/** When its last dialog opened, or the first of several that were open together. */
	askedAt: z.optional(z.number()),
	stoppedAt: z.optional(z.number()),
	/** The agent's own name for the prompt whose turn ended then. */
	stoppedPrompt: z.optional(z.string()),
	/** Its present turn began with a first line. */
	isOnFirstLine: z.optional(z.boolean()),
	/** When it was last told that a note is waiting. */
	noticedAt: z.optional(z.number()),
	nudged: z.optional(z.int()),
	/** The turn is going on only because of a nudge. */
	nudging: z.optional(z.boolean()),
	/** It has been told that its context budget cannot fire. */
	toldOfNoWindow: z.optional(z.boolean()),
	/** The variables that say which terminal it runs in. */
	terminal: z.optional(z.record(z.string(), z.string())),
	/** The first line that its hook has yet to see. */
	expects: z.optional(firstLineSchema),
	/** The first line that its hook has seen. If that was blocked, it may come again. */
	sighted: z.optional(firstLineSchema),
});

export type RunStatus = z.infer<typeof runStatusSchema>;

/** Everything disposable about a run lies in this folder under its id. */
export const runFile = (store: string, run: string, kind: string) => join(store, 'live', `${run}.${kind}`);

export const readRunStatus = (store: string, run: string) => readJson(runFile(store, run, 'json'), runStatusSchema);

/** The status of a process of this computer that Forkline did not start. */
export function readStatusOfPid(store: string, pid: number): RunStatus | undefined {
	for (const run of runsOfPid(pid)) {
		const status = readRunStatus(store, run);
		if (status && !isOfOtherComputer(status.process)) return status;
	}
	return undefined;
}

export function writeRunStatus(store: string, status: RunStatus): RunStatus {
	const stamped = {...status, at: Date.now()};
	writeWhole(runFile(store, status.run, 'json'), JSON.stringify(stamped));
	return stamped;
}

/** Sets a new status, and drops what the one before was waiting for. */
export function changeRunStatus(
	store: string,
	before: RunStatus,
	change: Partial<RunStatus> & Pick<RunStatus, 'status'>,
): RunStatus {
	const {waitingFor, signedOut, error, outOfQuota, isInterrupted, ...lasting} = before;
	return writeRunStatus(store, {...lasting, ...change});
}

/** The agent has said that the user is ending it. That counts only if its process then goes. */
export const isLeaving = (store: string, run: string) => tryStat(runFile(store, run, 'leaving')) !== undefined;

export function setLeaving(store: string, run: string, leaving: boolean): void {
	if (leaving) writeWhole(runFile(store, run, 'leaving'), '');
	else remove(runFile(store, run, 'leaving'));
}
