import {documentExists, firstLineDelivered, type Handoff, handoffState} from '../model/handoffs/handoff.js';
import {readProgress} from '../model/handoffs/progress.js';
import type {Journal} from '../model/journal.js';
import type {Message} from '../model/messages/message.js';
import {type Session, wasCutOff} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {isAlive} from '../system/process.js';
import type {RunningCache} from './running-cache.js';
import {currentActivity} from './runs.js';

// These are the objects of `--json`: fields may be added, and never renamed or removed.

export function sessionView(project: Project, session: Session, census?: RunningCache) {
	const {status, waitingFor, at} = currentActivity(project, session, census);
	const run = status === 'ended' ? undefined : session.run;
	return {
		id: session.id,
		name: session.name,
		cwd: session.cwd,
		pid: run?.process?.pid ?? null,
		claudeSessionId: session.conversations[0]?.id ?? null,
		source: session.source ?? null,
		status,
		waitingFor: waitingFor ?? null,
		host: run?.address?.host ?? null,
		agent: session.agent ?? 'claude',
		takesMessages: Boolean(run && !session.agent && (run.hooked || !run.bound)),
		cutOff: wasCutOff(session),
		opening: session.opening ?? null,
		handoff: session.handoff ?? null,
		successor: session.successor ?? null,
		claudeArgs: session.args,
		context: session.context ?? null,
		autoclear: session.autoclear ? (session.autoclear.outcome ?? 'waiting for the turn to end') : null,
		hidden: Boolean(session.hidden),
		failure: session.ended?.reason ?? null,
		createdAt: session.createdAt,
		changedAt: at,
	};
}

function failureOf(journal: Journal, handoff: Handoff, working: boolean): string | undefined {
	if (working || firstLineDelivered(handoff)) return undefined;
	const receiver = journal.sessions[handoff.receivers.at(-1) ?? ''];
	if (receiver?.run || (receiver?.agent && !receiver.ended?.reason)) return undefined;
	if (receiver) return `the receiver ended before the first line: ${receiver.ended?.reason ?? 'it was stopped'}`;
	return handoff.failure ?? (handoff.worker && !handoff.worker.wrote ? 'the scribe was killed' : undefined);
}

export function handoffView(project: Project, journal: Journal, handoff: Handoff) {
	const exists = documentExists(handoff);
	const delivered = firstLineDelivered(handoff);
	const {worker} = handoff;
	const scribing = worker !== undefined && !worker.wrote && isAlive(worker.process);
	return {
		id: handoff.id,
		task: handoff.task,
		path: handoff.path,
		source: handoff.source ?? null,
		receivers: [...handoff.receivers],
		documentExists: exists,
		firstLineDelivered: delivered,
		state: handoffState(exists, delivered),
		archived: handoff.archivedAt !== undefined,
		note: Boolean(handoff.note),
		goal: handoff.goal ?? null,
		generation: handoff.generation ?? null,
		receipts: {...handoff.receipts},
		/** Another agent was started with the first line, and has given no receipt. */
		unconfirmed: !delivered && handoff.receivers.some(id => journal.sessions[id]?.agent),
		scribe: scribing ? {startedAt: worker.startedAt, characters: readProgress(project, handoff.id)} : null,
		failure: failureOf(journal, handoff, scribing) ?? null,
		createdAt: handoff.createdAt,
	};
}

export const messageView = (message: Message) => ({
	id: message.id,
	to: message.to,
	text: message.text,
	state: message.state,
	from: message.from.name,
	reason: message.reason ?? null,
	queuedAt: message.queuedAt,
	settledAt: message.settledAt ?? null,
});

export type SessionView = ReturnType<typeof sessionView>;
export type HandoffView = ReturnType<typeof handoffView>;
export type MessageView = ReturnType<typeof messageView>;
