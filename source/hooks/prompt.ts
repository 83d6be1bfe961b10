// Records what a session's hook has seen. Whether the model got it is settled later, from the conversation.

import type {Agent} from '../agents/agent.js';
import type {HookEvent, HookEventOf, HookReply} from '../agents/hooks.js';
import {receiveMarker} from '../features/autoclear/test-marker.js';
import {receiverContext} from '../features/handoffs/verdict.js';
import {findLineIds, recordSeenMessages, takeBatch} from '../features/messages/receipts.js';
import {holdsFirstLine} from '../model/handoffs/first-line.js';
import {record} from '../model/journal.js';
import {envelope, findMarkedIds} from '../model/messages/envelope.js';
import {hasUnanswered, isFlagUp, ring} from '../model/messages/inbox.js';
import {isLine} from '../model/messages/message.js';
import {isAnnounced} from '../model/sessions/announced.js';
import {changeRunStatus, type RunStatus, writeRunStatus} from '../model/sessions/run-status.js';
import type {PromptPosition} from '../model/sighting.js';
import type {Project} from '../store/project.js';
import {settleAttentionLater, startWorker} from '../store/workers.js';
import {attempt, tryStat} from '../system/files.js';
import {printable} from '../text/printable.js';

type Prompted = HookEventOf<'prompted'>;

/** How long after a prompt this process may have started, in milliseconds. */
const spawnAllowance = 1000;

function findPosition({run}: RunStatus, {conversation: {transcript}}: HookEvent): PromptPosition {
	const offset = transcript ? (tryStat(transcript)?.size ?? 0) : 0;
	return {run, transcript, offset, since: Math.floor(Date.now() - process.uptime() * 1000 - spawnAllowance)};
}

/** Records the sighting if the prompt is the first line that the session is owed. Returns that line's handoff. */
function takeFirstLine(project: Project, status: RunStatus, event: Prompted): string | undefined {
	const owed = status.expects ?? status.sighted;
	if (!owed || !holdsFirstLine(event.prompt, owed.line)) return undefined;
	record(project, {
		type: 'handoff.seen',
		handoff: owed.handoff,
		session: status.session,
		place: findPosition(status, event),
	});
	writeRunStatus(project.store, {...status, expects: undefined, sighted: owed, isOnFirstLine: true});
	return owed.handoff;
}

/** Records the sightings of the messages in the prompt. Returns the text that the agent's screen does not show, which for a line is empty. */
async function takeMessages(project: Project, status: RunStatus, event: Prompted): Promise<string | undefined> {
	const lines = isFlagUp(project.store, status.run) ? findLineIds(project, status.run, event.prompt) : [];
	const ids = lines.length > 0 ? lines : findMarkedIds(event.prompt);
	if (ids.length === 0) return undefined;
	const messages = await recordSeenMessages(project, status.session, findPosition(status, event), ids);
	return messages
		.filter(each => !isLine(each))
		.map(({from, text}) => printable(`Message from ${from.name}: ${text}`))
		.join('\n');
}

function startConfirming(project: Project, session: string): void {
	// Whoever next looks at the project confirms it, if no process can be started now.
	attempt(() => startWorker(project, {job: 'receipts', session}));
}

function callWhileFlagged(project: Project, agent: Agent, {run}: RunStatus): void {
	if (agent.queue) attempt(() => startWorker(project, {job: 'courier', run}));
	else ring(project.store, run);
}

/** At a turn's end: the messages that the turn is to go on with, if any wait. */
export async function handOverMessages(project: Project, status: RunStatus, event: HookEvent) {
	const batch = await takeBatch(project, status.session, findPosition(status, event));
	if (batch.length === 0) return undefined;
	changeRunStatus(project.store, status, {status: 'working'});
	startConfirming(project, status.session);
	return batch.map(envelope).join('\n');
}

export async function reportPrompt(
	project: Project,
	agent: Agent,
	before: RunStatus,
	event: HookEventOf<'prompted'>,
): Promise<HookReply> {
	const {prompt, cwd} = event;
	if (agent.hasTools && receiveMarker(prompt)) return {block: "Forkline's auto-clear test arrived."};

	// The status comes first: a delivery that saw a receipt while the session was still idle would send into this turn.
	const turn = {
		status: 'working',
		prompted: true,
		promptedAt: Date.now(),
		nudging: undefined,
		isOnFirstLine: undefined,
	} as const;
	const status = changeRunStatus(project.store, before, turn);
	if (!before.prompted) {
		record(project, {type: 'session.prompted', session: status.session});
	}
	if (isAnnounced(status.session)) settleAttentionLater(project, status.session);
	const handoff = takeFirstLine(project, status, event);
	const notice = await takeMessages(project, status, event);
	if (handoff || notice !== undefined || hasUnanswered(project.store, status.run))
		startConfirming(project, status.session);
	// A delivery must be waiting when this turn ends, since no hook fires if the turn is interrupted.
	if (isFlagUp(project.store, status.run)) callWhileFlagged(project, agent, status);
	if (!handoff) return {notice};

	// The verdict is made at delivery, which may be long after the launch.
	return {notice, context: await receiverContext(project, handoff, cwd, status.session)};
}
