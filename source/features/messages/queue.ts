// The sender's side of a message: it is queued, and then waited for, retried or withdrawn.

import {getAgent, isWatched, takesMessages} from '../../agents/registry.js';
import {refuseSecrets} from '../../documents/secrets/redact.js';
import {ForklineError, usageError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import {match, readSession} from '../../model/find.js';
import {raiseFlag} from '../../model/messages/inbox.js';
import {checkMessageText, checkRate, type Message, queuedFor, type Sender} from '../../model/messages/message.js';
import {changeMessages, readMessages, recordMessages} from '../../model/messages/message-log.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {waitUntil} from '../../system/wait.js';
import {correctStatus, paceCorrections} from '../../tracker/correct-status.js';
import {callCourier, explainMove, takesLines} from '../../tracker/courier.js';
import {confirmMessages} from '../../tracker/receipts.js';
import {recoverMessages} from '../../tracker/refresh.js';
import {currentActivity, settleRuns} from '../../tracker/runs.js';
import {adviseGoingTo, lookUpLive, requireHooks, requireRun} from '../sessions/look-up.js';
import {canTakeMessage, findAnsweredTurn, settlePauses, submitNextLine} from './lines.js';

const otherWay = 'attach, and say it there';

async function refuseUnwatched({name, agent, account}: Session): Promise<never> {
	const silence = (await getAgent(agent).launcher()).explainHookProblem?.(account);
	const hint = silence ? `${otherWay}; for later sessions, ${silence.hint}` : otherWay;
	throw new ForklineError('no-messages', `"${name}" runs without Forkline's hooks, so it cannot take a message`, hint);
}

async function refuseUnhooked(session: Session): Promise<never> {
	const isSetUp = await (await getAgent(session.agent).installer?.())?.installedBuild?.();
	const later = isSetUp
		? 'it gets the plugin when it is next started'
		: '`forkline setup` gives later sessions the plugin';
	throw new ForklineError(
		'elsewhere',
		`"${session.name}" was started outside Forkline and without its plugin, so it has no doorbell for messages`,
		hint`${adviseGoingTo(session)}, and say it there; ${later}`,
	);
}

/** Why a session that runs cannot take a message now. */
function findObstacle(project: Project, session: Session): string | undefined {
	const {title, takesMessagesAtTurnEnd, queue} = getAgent(session.agent);
	// A dialog that is open between turns leads to no turn's end.
	const reported = session.run && readRunStatus(project.store, session.run.id);
	if (reported?.status !== 'idle' && currentActivity(project, session).status !== 'idle') return undefined;
	if (takesMessagesAtTurnEnd) return `"${session.name}" is idle, and an idle ${title} cannot be woken`;
	if (queue && session.conversations.length === 0) return `${title} takes messages only after its first prompt`;
	return undefined;
}

/** The session that a message for `query` goes to, and its run. Throws if it can take none. */
async function findAddressee(project: Project, query: string, {asUser}: Sender) {
	const found = await lookUpLive(project, query);
	if (!takesMessages(getAgent(found.agent))) {
		throw new ForklineError(
			'no-messages',
			`messages are not available for ${found.agent}: it has no doorbell, and Forkline never types them`,
			otherWay,
		);
	}
	await correctStatus(project, found);
	const session = readSession(project, found.id);
	const run = requireRun(session, 'it cannot take a message', ', then send it again');
	await requireHooks(session);
	if (run.bound && !run.hooked) await refuseUnhooked(session);
	if (!isWatched(session)) await refuseUnwatched(session);
	const obstacle = findObstacle(project, session) ?? (await explainMove(project, session, run.id));
	if (obstacle) throw new ForklineError('no-messages', obstacle, `${otherWay}; Forkline never types a message`);
	if (asUser && !takesLines(project, session)) {
		const cause = `"${session.name}" cannot be given a prompt from outside, since it was interrupted or runs without Forkline's mod`;
		throw new ForklineError('no-lines', cause, `${otherWay}; or send it as a notification`);
	}
	return {session, run};
}

/** A line for an idle session is handed over at once. The message is safe by now, and what fails here is made up for. */
async function setOnItsWay(project: Project, id: string, run: string): Promise<void> {
	const session = readSession(project, id);
	async function submit(): Promise<void> {
		const isReady = getAgent(session.agent).mod && canTakeMessage(project, session);
		if (isReady && (await settlePauses(project, session, run))) await submitNextLine(project, session, run);
	}
	await submit().catch(() => undefined);
	attempt(() => callCourier(project, session, run));
}

function readMessage(project: Project, id: string): Message {
	const message = readMessages(project).messages[id];
	if (message) return message;
	throw new ForklineError(
		'not-found',
		`this project has no message "${id}"`,
		hint`run ${step('messages')} to see them`,
	);
}

/** Another machine makes the id of a message that it sends. */
export async function sendMessage(
	project: Project,
	query: string,
	text: string,
	from: Sender,
	message = newId(),
): Promise<Message> {
	checkMessageText(text);
	await refuseSecrets(text, 'the message');
	const {session, run} = await findAddressee(project, query, from);
	const answers = from.asUser ? findAnsweredTurn(project, session) : undefined;
	await changeMessages(project, state => {
		checkRate(state, from, run.id, Date.now());
		raiseFlag(project.store, run.id);
		recordMessages(project, {type: 'message.queued', message, to: session.id, run: run.id, from, text, answers});
	});
	await setOnItsWay(project, session.id, run.id);
	return readMessage(project, message);
}

/** A model must not speak in the name of the user, or of another session. */
export function requireOwnMessage(from: Sender, by: Sender): void {
	if (!by.model || (from.model && from.session === by.session)) return;
	throw usageError('a session can retry only its own messages', 'send a new message');
}

/** Queues a failed message again, or lets paused lines go on. One that is on its way or has arrived is left as it is, so none arrives twice. */
export async function retryMessage(project: Project, id: string, by: Sender): Promise<Message> {
	await confirmMessages(project, [readMessage(project, id)]);
	const message = readMessage(project, id);
	if (message.state !== 'failed' && !(message.state === 'queued' && message.pause)) return message;
	requireOwnMessage(message.from, by);
	const {session, run} = await findAddressee(project, message.to, message.from);
	const answers = findAnsweredTurn(project, session);
	await changeMessages(project, state => {
		checkRate(state, by, run.id, Date.now());
		raiseFlag(project.store, run.id);
		const again = {type: 'message.requeued', message: id, to: session.id, run: run.id, answers} as const;
		recordMessages(project, message.state === 'failed' ? again : {type: 'message.paused', message: id, answers});
	});
	await setOnItsWay(project, session.id, run.id);
	return readMessage(project, id);
}

export function matchMessage(project: Project, query: string): Message | undefined {
	return match(Object.values(readMessages(project).messages), query, {
		noun: 'message',
		listing: step('messages'),
		getName: message => message.id,
		isPutAway: message => message.state !== 'queued',
	});
}

/** Call it under the lock. */
function requireWaiting(project: Project, id: string, verb: string): Message {
	const message = readMessage(project, id);
	if (message.state === 'queued' && message.claimedAt === undefined) return message;
	const cause = {failed: 'has failed', delivered: 'was delivered', queued: 'is on its way into the session'}[
		message.state
	];
	throw new ForklineError('not-queued', `that message ${cause}, so it cannot be ${verb}`, 'send another to correct it');
}

export async function withdrawMessage(project: Project, id: string): Promise<Message> {
	await changeMessages(project, () => {
		requireWaiting(project, id, 'withdrawn');
		recordMessages(project, {type: 'message.failed', message: id, reason: 'withdrawn'});
	});
	return readMessage(project, id);
}

/** Gives a waiting message of the user's other words, or moves it one place in its session's queue. */
export async function changeMessage(project: Project, id: string, {text, step}: {text?: string; step?: number}) {
	if (text !== undefined) checkMessageText(text);
	await refuseSecrets(text ?? '', 'the message');
	await changeMessages(project, state => {
		const {from, run} = requireWaiting(project, id, 'changed');
		if (from.model) throw usageError(`that message is from ${from.name}`, 'withdraw it, and send one of your own');
		if (text !== undefined) recordMessages(project, {type: 'message.edited', message: id, text});
		const waiting = queuedFor(state, run).filter(({claimedAt}) => claimedAt === undefined);
		const other = step && waiting[waiting.findIndex(each => each.id === id) + step];
		if (other) recordMessages(project, {type: 'message.swapped', message: id, other: other.id});
	});
	return readMessage(project, id);
}

export async function waitForMessage(project: Project, id: string, seconds: number): Promise<Message> {
	const correctNowAndThen = paceCorrections(project);
	const settled = await waitUntil(async () => {
		await confirmMessages(project);
		await settleRuns(project);
		await correctNowAndThen();
		await recoverMessages(project);
		const message = readMessages(project).messages[id];
		return message?.state === 'queued' ? undefined : message;
	}, seconds * 1000);
	if (settled?.state === 'delivered') return settled;
	if (settled)
		throw new ForklineError(
			'message-failed',
			`the message failed: ${settled.reason}`,
			hint`see ${step('list', {'--all-machines': false})}, then send it again${step('retry', {handoff: id}, {inShell: ' with %', onScreen: ': press %'})}`,
		);
	const delay = readMessages(project).messages[id]?.reason ?? 'it arrives once the session is idle';
	throw new ForklineError(
		'timeout',
		`the message has no receipt after ${seconds} s, and stays queued`,
		hint`${delay}; ${step('cancel', {handoff: id})} withdraws it`,
	);
}
