import {explain} from '../errors.js';
import {readJournal} from '../model/journal.js';
import {rangLately, ring} from '../model/messages/inbox.js';
import {failQueued, readMessages} from '../model/messages/log.js';
import {queuedMessages} from '../model/messages/message.js';
import {runningSessions, sessionOfRun} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {isWithin} from '../text/time.js';
import {adopt} from './adopt.js';
import {isRunningCacheDue, readRunningCache, takeCensus} from './running-cache.js';
import {currentActivity, isUnsettled, settleRuns} from './runs.js';

export async function refreshRunning(project: Project, force = false): Promise<void> {
	let census = readRunningCache(project);
	const running = runningSessions(readJournal(project));
	const active = running.some(session => !['idle', 'ended'].includes(currentActivity(project, session, census).status));
	if (force || isRunningCacheDue(census, active)) {
		census = await takeCensus(
			project,
			running.flatMap(({run}) => run?.process?.pid ?? []),
		);
	}
	if (census) await adopt(project, census);
}

/** Mends what a killed sender, courier or hook can leave: a message with no ring, or with no session to go to. */
export async function recoverMessages(project: Project): Promise<void> {
	const waiting = queuedMessages(readMessages(project));
	const overdue = waiting.filter(message => !isWithin(1000, message.claimedAt ?? message.queuedAt, Date.now()));
	for (const run of new Set(overdue.map(message => message.run))) {
		const session = sessionOfRun(readJournal(project), run);
		if (!session) await failQueued(project, run);
		else if (currentActivity(project, session).status === 'idle' && !rangLately(project.store, run))
			ring(project.store, run);
	}
}

/** Whether `refresh` may find something, for a caller that asks every second. It reads no session's status. */
export function isRefreshDue(project: Project): boolean {
	const census = readRunningCache(project);
	return (
		runningSessions(readJournal(project)).some(({run}) => run && isUnsettled(run)) ||
		readMessages(project).queued.length > 0 ||
		isRunningCacheDue(census, census?.sign === undefined)
	);
}

/** Brings the store up to date with the processes. Reading must go on working on a disk that takes no writes. */
export async function refresh(project: Project, {force = false} = {}): Promise<void> {
	try {
		await settleRuns(project);
		await refreshRunning(project, force);
		await recoverMessages(project);
	} catch (error) {
		if (!['disk-full', 'read-only', 'permission'].includes(explain(error).code)) throw error;
	}
}
