// Lines are the user's own prompts. They go one to a turn, and wait for the user when a turn has not ended well.
import {getAgent} from '../../agents/registry.js';
import {nextBatch} from '../../model/messages/envelope.js';
import {isLine, type Message, type MessageFact, queuedFor} from '../../model/messages/message.js';
import {changeMessages, readMessages, recordMessages} from '../../model/messages/message-log.js';
import {type RunStatus, readRunStatus} from '../../model/sessions/run-status.js';
import {hasOpenTurn, type Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {tryStat} from '../../system/files.js';
import {printable} from '../../text/printable.js';
import {isWithin} from '../../text/time.js';
import {takesLines} from '../../tracker/courier.js';
import {currentActivity} from '../../tracker/runs.js';

const readStatus = ({store}: Project, {run}: Session) => run && readRunStatus(store, run.id);

/** The turn that a line which is sent now answers. A line that is sent during a turn answers none. */
export const findAnsweredTurn = (project: Project, session: Session) =>
	currentActivity(project, session).status === 'idle' ? readStatus(project, session)?.promptedAt : undefined;

/** How long after a turn its end may be recorded, in milliseconds. */
const recordAllowance = 5000;

const interrupted = 'paused, since the last turn was interrupted';

/** For an idle session: why lines that were sent before its last turn ended must wait. Null while that is not known yet. */
function findPause(session: Session, status: RunStatus | undefined): string | undefined | null {
	const {promptedAt, stoppedAt = 0, error} = status ?? {};
	if (promptedAt === undefined) return undefined;
	if (error) return 'paused, since the last turn failed';
	if (stoppedAt < promptedAt) return interrupted;
	if (hasOpenTurn(session, status)) return isWithin(recordAllowance, stoppedAt, Date.now()) ? null : undefined;
	return session.turn?.asks ? 'paused, since the last turn ended on a question' : undefined;
}

/** For an idle session: pauses its lines, or lets them go on. Returns whether it is known yet how its last turn ended. */
export async function settlePauses(project: Project, session: Session, run: string): Promise<boolean> {
	const status = readStatus(project, session);
	const pause = takesLines(project, session) ? findPause(session, status) : interrupted;
	const listLines = () =>
		queuedFor(readMessages(project), run).filter(({from, claimedAt}) => from.asUser && claimedAt === undefined);
	if (listLines().length === 0) return true;
	if (pause === null) return false;
	await changeMessages(project, () => {
		for (const line of listLines()) {
			const reason = line.answers === status?.promptedAt && takesLines(project, session) ? undefined : pause;
			if (reason !== line.pause) recordMessages(project, {type: 'message.paused', message: line.id, reason});
		}
	});
	return true;
}

/** A receiver starts with its first line, so a message must not get ahead of that. */
export function canTakeMessage(project: Project, session: Session): boolean {
	if (currentActivity(project, session).status !== 'idle') return false;
	const status = readStatus(project, session);
	return !(status?.expects && !status.prompted && isWithin(5000, status.at, Date.now()));
}

/** A line that the mod has been ordered to submit, and no hook has seen. This gives the order, and records what came of it. */
export async function followLine(project: Project, session: Session, {id, text, claimedAt = 0}: Message) {
	const status = readStatus(project, session);
	const mod = await getAgent(session.agent).mod?.();
	if (!status || !mod) return;
	const outcome = mod.submit(project.store, status, {id: `${id}.${claimedAt}`, text, at: claimedAt});
	if (outcome === 'waiting') return;
	function makeFact({run}: RunStatus): MessageFact {
		if (outcome === 'busy') return {type: 'message.released', message: id};
		if (typeof outcome === 'object') return {type: 'message.failed', message: id, reason: printable(outcome.failure)};
		// The hook that would have seen it was killed.
		const transcript = session.conversations[0]?.transcript;
		const place = {run, transcript, offset: tryStat(transcript ?? '')?.size ?? 0, since: claimedAt};
		return {type: 'message.seen', message: id, to: session.id, place};
	}
	await changeMessages(project, ({messages}) => {
		const line = messages[id];
		if (line?.state === 'queued' && line.claimedAt === claimedAt && !line.sighting)
			recordMessages(project, makeFact(status));
	});
}

/** Hands the next message to an idle session's mod, if that is a line and none is on its way. */
export async function submitNextLine(project: Project, session: Session, run: string): Promise<void> {
	const line = await changeMessages(project, state => {
		const queued = queuedFor(state, run);
		const [next] = nextBatch(queued);
		if (!next || !isLine(next) || queued.some(({claimedAt}) => claimedAt !== undefined)) return undefined;
		recordMessages(project, {type: 'message.claimed', message: next.id, pid: session.run?.process?.pid});
		return readMessages(project).messages[next.id];
	});
	if (line) await followLine(project, session, line);
}
