// Carries out `--stop-source`. Whether that is still wanted is decided at the moment of the stop.

import {join} from 'node:path';
import {findSavedConversation} from '../../agents/registry.js';
import type {TranscriptEvent} from '../../agents/transcript.js';
import {firstLineDelivered, getHandoff, type Handoff} from '../../model/handoffs/handoff.js';
import {readJournal, record} from '../../model/journal.js';
import {findMarkedIds} from '../../model/messages/envelope.js';
import {queuedFor} from '../../model/messages/message.js';
import {readMessages} from '../../model/messages/message-log.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import {getSession, isLaunchedRun, type Run, type Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {tryLock} from '../../system/lock.js';
import {pause, waitUntil} from '../../system/wait.js';
import {refresh} from '../../tracker/refresh.js';
import {currentActivity} from '../../tracker/runs.js';
import {findDraft} from '../sessions/draft.js';
import {stopSession} from '../sessions/stop.js';

/** A launch's run keeps its id when its conversation moves to another process. Any other run gets a new one. */
const isForkedRun = (run: Run, forked: string) =>
	run.id === forked || (run.left !== undefined && !isLaunchedRun(forked) && !isLaunchedRun(run.id));

/** An answer to a dialog belongs to the turn that was running, and a command such as /model starts none. */
function isNewWork(event: TranscriptEvent): boolean {
	if (event.kind === 'notice') return findMarkedIds(event.text).length > 0;
	return event.kind === 'prompt' && (!event.withinTurn || event.form === 'mid-turn');
}

async function hasNewWork(project: Project, source: Session, run: Run, forkedAt: number): Promise<boolean> {
	if (queuedFor(readMessages(project), run.id).length > 0) return true;
	const saved = await findSavedConversation(source);
	const lastAt = saved ? saved.transcript.lastEvent(isNewWork)?.at : readRunStatus(project.store, run.id)?.promptedAt;
	return (lastAt ?? 0) > forkedAt;
}

async function findReasonToLeave(project: Project, handoff: Handoff, source: Session, forked: string) {
	const {run} = source;
	if (!run && source.successor) return 'not stopped: its process has gone on to another conversation';
	if (!run) return 'it had already ended';
	if (!isForkedRun(run, forked)) return 'left running: it was resumed after the fork';
	const isBusyAgain = await hasNewWork(project, source, run, handoff.createdAt);
	return isBusyAgain ? 'left running: it was given new work after the fork' : undefined;
}

/** Returns whether the matter is settled. It is not while the source works or waits on a dialog. */
async function settleSource(project: Project, id: string): Promise<boolean> {
	const journal = readJournal(project);
	const handoff = getHandoff(journal, id);
	const source = getSession(journal, handoff?.source);
	if (!handoff?.plan.stopsRun || !source || handoff.sourceOutcome || !firstLineDelivered(handoff)) return true;

	let reasonToLeave: string | undefined = await findReasonToLeave(project, handoff, source, handoff.plan.stopsRun);
	if (!reasonToLeave) {
		const present = getSession(readJournal(project), source.id);
		if (!present?.run || currentActivity(project, present).status !== 'idle') return false;
		const draft = await findDraft(project, present);
		if (draft === 'hidden') return false;
		if (draft) reasonToLeave = 'left running: it has an unsent draft';
		else await stopSession(project, source.id);
	}
	record(project, {type: 'handoff.source-settled', handoff: id, outcome: reasonToLeave ?? 'stopped'});
	return true;
}

/** Stops the source if that can be done now. Returns whether nothing is left to do. */
export async function tryStopSource(project: Project, id: string): Promise<boolean> {
	if (!getHandoff(readJournal(project), id)?.plan.stopsRun) return true;
	await refresh(project);
	const release = await waitUntil(() => tryLock(join(project.store, 'locks', `stop-${id}`)), 15_000, 50);
	return release ? settleSource(project, id).finally(release) : false;
}

/** The worker's side: it waits for as long as the source's turn takes. */
export async function stopSource(project: Project, id: string): Promise<void> {
	while (!(await tryStopSource(project, id))) await pause(500);
}
