// A courier is the process that hands a run's messages to its agent: one of the agent's hooks, or a worker.

import * as z from 'zod/mini';
import {getAgent} from '../agents/registry.js';
import {deliveryLock, ring} from '../model/messages/inbox.js';
import {queuedFor} from '../model/messages/message.js';
import {changeMessages, readMessages, recordMessages} from '../model/messages/message-log.js';
import {readRunStatus, runFile} from '../model/sessions/run-status.js';
import type {Session} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {startWorker} from '../store/workers.js';
import {readJson} from '../system/files.js';
import {tryLock} from '../system/lock.js';

/** A line goes by the agent's own queue, or by a mod that has said that it has loaded. */
export function takesLines({store}: Project, {agent, run}: Session): boolean {
	if (!run || getAgent(agent).queue) return run !== undefined;
	const report = readJson(runFile(store, run.id, 'mod'), z.object({isStopped: z.optional(z.boolean())}));
	return report !== undefined && !report.isStopped;
}

/** Says of a run's messages that an interruption holds them up, or no longer does. Returns whether it does. */
export function noteInterruption(project: Project, session: Session, run: string): boolean {
	const isHeld = readRunStatus(project.store, run)?.isInterrupted === true;
	const {title} = getAgent(session.agent);
	const reason = isHeld ? `${title} was interrupted, and takes no message until you give it a prompt` : undefined;
	const changed = queuedFor(readMessages(project), run).filter(each => !each.sighting && each.reason !== reason);
	recordMessages(project, ...changed.map(({id}) => ({type: 'message.delayed', message: id, reason}) as const));
	return isHeld;
}

/** Why a session takes no message, if its process shows a conversation that no hook has named yet. */
export async function explainMove({store}: Project, session: Session, run: string): Promise<string | undefined> {
	const {title, queue} = getAgent(session.agent);
	const promptedAt = readRunStatus(store, run)?.promptedAt ?? session.run?.startedAt ?? 0;
	if (!(await (await queue?.())?.hasMovedOn(session, promptedAt))) return undefined;
	return `${title} has gone on to another conversation, which takes messages only after its first prompt`;
}

export function callCourier(project: Project, session: Session, run: string): void {
	ring(project.store, run);
	const needsWorker = getAgent(session.agent).queue && !noteInterruption(project, session, run);
	if (needsWorker) startWorker(project, {job: 'courier', run});
}

function isCourierAtWork({store}: Project, run: string): boolean {
	const release = tryLock(deliveryLock(store, run));
	release?.();
	return release === undefined;
}

/** For an idle session whose messages still wait. */
export async function callCourierAgain(project: Project, session: Session, run: string): Promise<void> {
	const {takesMessagesAtTurnEnd, queue, title} = getAgent(session.agent);
	if (queue && isCourierAtWork(project, run)) return;
	if (!takesMessagesAtTurnEnd) return callCourier(project, session, run);
	const reason = `the turn ended without it, and an idle ${title} cannot be woken`;
	await changeMessages(project, state => {
		const missed = queuedFor(state, run).filter(({sighting}) => !sighting);
		recordMessages(project, ...missed.map(({id}) => ({type: 'message.failed', message: id, reason}) as const));
	});
}
