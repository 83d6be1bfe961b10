// Runs in a session's background hook, when its bell has rung.

import type {Doorbell} from '../../agents/agent.js';
import {findSavedConversation} from '../../agents/registry.js';
import {readJournal} from '../../model/journal.js';
import {envelope, messageMark, nextBatch} from '../../model/messages/envelope.js';
import {
	deliveryLock,
	dropWake,
	isWakeAsked,
	lowerFlag,
	setHandedOver,
	wasHandedOver,
} from '../../model/messages/inbox.js';
import {isLine, type Message, type MessageFact, queuedFor} from '../../model/messages/message.js';
import {changeMessages, readMessages, recordMessages} from '../../model/messages/message-log.js';
import {type Session, sessionOfRun} from '../../model/sessions/session.js';
import {attempt} from '../../system/files.js';
import {tryLock} from '../../system/lock.js';
import {findProcess} from '../../system/process.js';
import {pause, waitUntil} from '../../system/wait.js';
import {isWithin} from '../../text/time.js';
import type {Caller} from '../../tracker/caller.js';
import {startNotice} from '../../tracker/notes.js';
import {confirmMessages} from '../../tracker/receipts.js';
import {refreshRunning} from '../../tracker/refresh.js';
import {canTakeMessage, followLine, settlePauses, submitNextLine} from './lines.js';

/** After a session has been idle for this many seconds with no receipt for a batch, its transcript is asked. */
const receiptAllowance = 8;

/** How long the agent may take over a batch that it was handed, in milliseconds. A machine that swaps can stall it. */
const stallAllowance = 30_000;

const afterClear = `Auto-clear, which the user turned on, has cleared this conversation. ${startNotice} Then go on with the work.`;
const reminder = 'A message that was sent earlier comes with this notice.';

/** It was handed to a process that the conversation has since moved away from, and that takes no more turns. */
const isLeftBehind = ({claimedFor, sighting}: Message, pid: number) =>
	!sighting && claimedFor !== undefined && claimedFor !== pid;

/**
 * Settles a batch that has no receipt. It is sent again only if the transcript has no trace of it, and its hook was
 * killed or the agent has had time enough. Returns whether the agent holds it, and needs a turn to take it in.
 */
async function settleBatch({project, run, pid}: Caller, session: Session, batch: Message[]): Promise<boolean> {
	const saved = await findSavedConversation(session);
	const traces = saved?.transcript.findMarks(batch.map(messageMark)) ?? new Map();
	const overdue = batch.some(({claimedAt = 0}) => !isWithin(stallAllowance, claimedAt, Date.now()));
	const facts: MessageFact[] = [];
	for (const each of batch) {
		const message = each.id;
		// The traces of a message that is sent again may be those of its first try.
		const trace = each.isRetried ? undefined : traces.get(messageMark(each));
		if (trace === 'arrived') {
			facts.push({type: 'message.delivered', message, to: session.id});
		} else if (isLeftBehind(each, pid)) {
			facts.push({type: 'message.released', message});
		} else if (trace === 'held') {
			// The sender is told, and later messages go on.
			if (overdue)
				facts.push({
					type: 'message.failed',
					message,
					reason: 'Claude Code took it, and its conversation does not show it',
				});
		} else if (overdue || !wasHandedOver(project.store, run)) {
			facts.push({type: 'message.released', message});
		}
	}
	await changeMessages(project, () => recordMessages(project, ...facts));
	return !overdue && !batch.some(each => isLeftBehind(each, pid)) && [...traces.values()].includes('held');
}

/** Nothing, if a line is next. */
function claimBatch({project, run, pid}: Caller): Promise<Message[] | undefined> {
	return changeMessages(project, state => {
		const queued = queuedFor(state, run);
		const batch = nextBatch(queued);
		if (batch.some(isLine) || queued.some(({claimedAt}) => claimedAt !== undefined)) return undefined;
		setHandedOver(project.store, run, false);
		recordMessages(project, ...batch.map(({id}) => ({type: 'message.claimed', message: id, pid}) as const));
		if (queued.length === 0) lowerFlag(project.store, run);
		return batch;
	});
}

/**
 * Messages are held here, not in the agent's own queue, until the session is idle and the batch before has its receipt.
 * That keeps them in order, and lets one be withdrawn for as long as it waits. Returns the lines to wake the session with.
 */
async function waitForBatch(caller: Caller): Promise<string[]> {
	const {project, run, pid} = caller;
	const began = process.uptime();
	let idleSince = began;
	while (findProcess(pid)) {
		await confirmMessages(project);
		const session = sessionOfRun(readJournal(project), run);
		// The conversation may have moved to another process, whose own hook takes over.
		if (!session || (session.run?.bound && session.run.process?.pid !== pid)) break;
		const queued = queuedFor(readMessages(project), run);
		const claimed = queued.filter(message => message.claimedAt !== undefined);
		const line = claimed.find(each => isLine(each) && !each.sighting);
		if (line) await followLine(project, session, line);
		const isReady = canTakeMessage(project, session);
		if (queued.length === 0 || (isReady && claimed.length === 0 && (await settlePauses(project, session, run)))) {
			const batch = await claimBatch(caller);
			if (batch) return batch.map(envelope);
			await submitNextLine(project, session, run);
		}

		const unconfirmed = claimed.filter(each => !isLine(each));
		const allowance = unconfirmed.some(each => isLeftBehind(each, pid)) ? 1 : receiptAllowance;
		if (!isReady) {
			idleSince = process.uptime();
		} else if (process.uptime() - idleSince > allowance) {
			const isHeld = await settleBatch(
				caller,
				session,
				unconfirmed.filter(message => !message.sighting),
			);
			if (isHeld) return [reminder];
			idleSince = process.uptime();
		}

		const isLongWait = process.uptime() - began > 1;
		if (isLongWait) await refreshRunning(project);
		await pause(isLongWait ? 200 : 30);
	}
	return [];
}

export async function deliverMessages(caller: Caller, doorbell: Doorbell): Promise<void> {
	const {project, run} = caller;
	// Another hook may be waiting, or just leaving; or two may have started at once and turned each other away.
	const release = await waitUntil(() => tryLock(deliveryLock(project.store, run)), 400, 20 + Math.random() * 40);
	if (!release) return;
	try {
		const wasCleared = isWakeAsked(project.store, run);
		if (wasCleared) dropWake(project.store, run);
		const lines = wasCleared ? [afterClear] : await waitForBatch(caller);
		if (lines.length === 0) return;
		doorbell.wake(lines.join('\n'));
		attempt(() => setHandedOver(project.store, run, true));
	} finally {
		release();
	}
}
