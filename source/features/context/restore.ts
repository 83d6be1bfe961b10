// The hooks' side of giving back after a compaction. A worker makes the text while the model writes its summary, so
// that no hook reads a transcript, and a slow or failing one holds the session up for a bounded time.
import {join} from 'node:path';
import * as z from 'zod/mini';
import type {Agent} from '../../agents/agent.js';
import {findSavedConversation} from '../../agents/registry.js';
import {readSession} from '../../model/find.js';
import {type RunStatus, runFile} from '../../model/sessions/run-status.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {whenFull} from '../../store/settings.js';
import {startWorker} from '../../store/workers.js';
import {attempt, readJson, readText, remove, tryStat, writeWhole} from '../../system/files.js';
import {tryLock} from '../../system/lock.js';
import {isAlive, type Process} from '../../system/process.js';
import {waitUntil} from '../../system/wait.js';
import {loadSteps} from '../../tracker/turns.js';
import {remeasure} from '../attention/remeasure.js';
import {countUsage} from '../attention/usage.js';

/** The text for a conversation at a `moment`, in at most `count` parts. It has no parts if it could not be made. */
const preparedSchema = z.object({moment: z.string(), count: z.int(), parts: z.optional(z.array(z.string()))});

const preparedPath = ({store}: Project, run: string) => runFile(store, run, 'restore');

export const preparingLock = ({store}: Project, run: string) => join(store, 'locks', `restore-${run}`);

export const writePrepared = (project: Project, run: string, prepared: z.infer<typeof preparedSchema>) =>
	writeWhole(preparedPath(project, run), JSON.stringify(prepared));

/** A moment is known by the conversation's last step. */
export async function readMoment(session: Session) {
	const transcript = (await findSavedConversation(session))?.transcript;
	const step = transcript && (await loadSteps(session))?.readLastStep(transcript.path);
	return {transcript, moment: `${session.id} ${step?.kind} ${step?.at}`};
}

export function startPreparing(project: Project, {run}: RunStatus, parts: number): Process | undefined {
	const release = whenFull() === 'nothing' ? undefined : tryLock(preparingLock(project, run));
	release?.();
	return release && startWorker(project, {job: 'restore', run, parts});
}

/** In milliseconds. */
const longestWait = 10_000;

/** The parts; nothing if they could not be had in time. Of hooks that run side by side, only one `mayStart` a worker. */
async function waitForParts(project: Project, status: RunStatus, count: number, mayStart: boolean) {
	const session = readSession(project, status.session);
	let worker: Process | undefined;
	async function look() {
		const prepared = readJson(preparedPath(project, status.run), preparedSchema);
		if (prepared?.count === count && prepared.moment === (await readMoment(session)).moment) return prepared;
		if (mayStart && !(worker && isAlive(worker))) worker = startPreparing(project, status, count);
		return undefined;
	}
	return (await waitUntil(look, longestWait, 30))?.parts;
}

/** While this file exists, the conversation may lack the words. */
const owedPath = ({store}: Project, run: string) => runFile(store, run, 'owed');

/** For one of the hooks that an agent runs after a compaction. They count from 1. */
export async function restorePart(project: Project, status: RunStatus, part: number, count: number) {
	if (whenFull() === 'nothing') return undefined;
	if (part === 1) writeWhole(owedPath(project, status.run), '');
	const parts = await waitForParts(project, status, count, part === 1);
	if (part === 1 && parts) remove(owedPath(project, status.run));
	return parts?.[part - 1];
}

/** For a hook that gives the whole text by itself. */
export async function restoreAlone(project: Project, status: RunStatus): Promise<string | undefined> {
	const text = await restorePart(project, status, 1, 1).catch(() => undefined);
	attempt(() => remove(preparedPath(project, status.run)));
	return text;
}

/** Whether the transcript shows a compaction with no words after it, which no hook of this run has answered. */
async function hasUnreportedCompaction(project: Project, {session, run}: RunStatus): Promise<boolean> {
	await countUsage(project, session);
	const {count, isRestored = true} = readSession(project, session).compactions ?? {};
	const answeredPath = runFile(project.store, run, 'answered');
	if (isRestored || readText(answeredPath) === `${session} ${count}`) return false;
	writeWhole(answeredPath, `${session} ${count}`);
	return true;
}

/** For a later hook: the text, if a compaction's own hooks could not give it. That is tried once. */
export async function restoreLate(project: Project, agent: Agent, status: RunStatus): Promise<string | undefined> {
	const path = owedPath(project, status.run);
	const {isUnreported} = (await agent.compaction?.()) ?? {};
	const isOwed = tryStat(path) || (isUnreported && (await hasUnreportedCompaction(project, status).catch(() => false)));
	if (!isOwed) return undefined;
	const text = await restoreAlone(project, status);
	attempt(() => remove(path));
	return text;
}

/** For a hook in the background. The agent saves a compaction once its hooks have answered, and no hook follows that. */
export async function followCompaction(project: Project, {session, run}: RunStatus): Promise<void> {
	const before = readSession(project, session).compactions?.count ?? 0;
	async function isCounted(): Promise<boolean> {
		await countUsage(project, session);
		return (readSession(project, session).compactions?.count ?? 0) > before;
	}
	await waitUntil(isCounted, 2 * longestWait, 300);
	remove(preparedPath(project, run));
	await remeasure(project, readSession(project, session));
}
