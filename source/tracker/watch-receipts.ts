// The job that a prompt's hook starts, so that a receipt is confirmed with no screen or command running.
import {getAgent} from '../agents/registry.js';
import {getHandoff} from '../model/handoffs/handoff.js';
import {readJournal} from '../model/journal.js';
import {setUnanswered} from '../model/messages/inbox.js';
import {readMessages} from '../model/messages/message-log.js';
import {getSession} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {pause} from '../system/wait.js';
import {correctStatus} from './correct-status.js';
import {confirmFirstLine, confirmMessages} from './receipts.js';
import {refreshRunning} from './refresh.js';
import {currentActivity, settleRuns} from './runs.js';

/** What a session's hook has seen and may yet reach the model: the unsettled, and what failed but is in the conversation. */
function readOpenSightings(project: Project, id: string) {
	const journal = readJournal(project);
	const session = getSession(journal, id);
	const handoff = getHandoff(journal, session?.handoff);
	const line = handoff?.sightings?.[id];
	const messages = Object.values(readMessages(project).messages).filter(
		({to, sighting, state, isKept}) => to === id && sighting && (state === 'queued' || (state === 'failed' && isKept)),
	);
	const hasUnsettled = (line !== undefined && !line.failure) || messages.some(({state}) => state === 'queued');
	const hasKept = line?.failure?.isKept === true || messages.some(({state}) => state === 'failed');
	return {session, handoff, messages, hasUnsettled, hasKept};
}

export async function watchReceipts(project: Project, id: string): Promise<void> {
	const began = process.uptime();
	let idleSince = began;
	for (;;) {
		const {session, handoff, messages} = readOpenSightings(project, id);
		if (!session) return;
		if (handoff) await confirmFirstLine(project, handoff, session);
		await confirmMessages(project, messages);

		const {hasUnsettled, hasKept} = readOpenSightings(project, id);
		if (session.run) setUnanswered(project.store, session.run.id, hasKept);
		if (currentActivity(project, session).status === 'working') idleSince = process.uptime();
		// The transcript may show a turn's reply only just after the turn.
		const mayBeAnswered = hasKept && process.uptime() - idleSince < 1;
		if (!hasUnsettled && !mayBeAnswered) return;

		const isLongWait = process.uptime() - began > 1;
		await pause(isLongWait ? 300 : 40);
		if (!isLongWait) continue;
		await settleRuns(project);
		await (getAgent(session.agent).processes ? refreshRunning(project) : correctStatus(project, session));
	}
}
