import {getAgent} from '../agents/registry.js';
import {explain} from '../errors.js';
import {readJournal} from '../model/journal.js';
import {rangLately} from '../model/messages/inbox.js';
import {movingMessages} from '../model/messages/message.js';
import {failQueued, readMessages} from '../model/messages/message-log.js';
import {dropDeadRequests} from '../model/requests/request.js';
import {computerOfRun, localSessions, sessionOfRun} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {isWithin} from '../text/time.js';
import {adoptRunning} from './adopt.js';
import {correctStatuses, mayChangeUnseen} from './correct-status.js';
import {callCourierAgain} from './courier.js';
import {confirmReceipts} from './receipts.js';
import {collectRemoteReceipts} from './remote-receipts.js';
import {isRunningCacheDue, listRunning, readRunningCache} from './running-cache.js';
import {currentActivity, isUnsettled, settleRuns} from './runs.js';

/** Asks the agents for their processes if that is due, and records those that are new. */
export async function refreshRunning(project: Project, force = false): Promise<void> {
	let cache = readRunningCache(project);
	const running = localSessions(readJournal(project));
	const listed = running.filter(({agent}) => getAgent(agent).processes);
	const statuses = listed.map(session => currentActivity(project, session, cache).status);
	const active = statuses.some(status => status !== 'idle' && status !== 'ended');
	const isFresh = force || (await isRunningCacheDue(cache, active, running));
	if (isFresh) cache = await listRunning(project, running);
	if (cache && !cache.failure) await adoptRunning(project, cache, {isFresh});
}

/** Why the running processes could not be listed at the last try, if they could not. Then sessions may be missing, and a status may be old. */
export const readListingFailure = (project: Project) => readRunningCache(project)?.failure?.reason;

/** Mends what a killed sender or hook can leave: a message with no ring, or with no session to go to. */
export async function recoverMessages(project: Project): Promise<void> {
	const waiting = movingMessages(readMessages(project));
	const overdue = waiting.filter(message => !isWithin(1000, message.claimedAt ?? message.queuedAt, Date.now()));
	for (const run of new Set(overdue.map(message => message.run))) {
		const session = sessionOfRun(readJournal(project), run);
		if (computerOfRun(session?.run)) continue;
		if (!session) {
			await failQueued(project, run);
		} else if (currentActivity(project, session).status === 'idle' && !rangLately(project.store, run)) {
			await callCourierAgain(project, session, run);
		}
	}
}

/** Whether `refresh` may find something, for a caller that asks every second. It reads no listed session's status. */
export async function isRefreshDue(project: Project): Promise<boolean> {
	const running = localSessions(readJournal(project));
	if (running.some(({run}) => run && isUnsettled(run))) return true;
	if (running.some(session => mayChangeUnseen(project, session))) return true;
	if (movingMessages(readMessages(project)).length > 0) return true;
	const cache = readRunningCache(project);
	return isRunningCacheDue(cache, cache?.changeToken === undefined, running);
}

const unwritableDisk = ['disk-full', 'read-only', 'permission'];

/** Runs a step that only keeps the store up to date. Reading must go on working on a disk that takes no writes. */
export async function unlessDiskRefuses(step: () => Promise<void>): Promise<void> {
	try {
		await step();
	} catch (error) {
		if (!unwritableDisk.includes(explain(error).code)) throw error;
	}
}

/** Brings the store up to date with the processes. */
export function refresh(project: Project, {force = false} = {}): Promise<void> {
	return unlessDiskRefuses(async () => {
		// This comes first: in a sandbox it throws `read-only`, which skips the rest.
		await settleRuns(project);
		dropDeadRequests(project.store);
		await refreshRunning(project, force);
		await correctStatuses(project);
		await confirmReceipts(project);
		await collectRemoteReceipts(project);
		await recoverMessages(project);
	});
}
