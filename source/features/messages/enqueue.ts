// The worker that hands messages to an agent with a queue of its own. Nothing can be taken back from that queue.

import type {Queue, Queued} from '../../agents/agent.js';
import {findSavedConversation, getAgent, isWatched} from '../../agents/registry.js';
import {explain} from '../../errors.js';
import {readJournal} from '../../model/journal.js';
import {envelope, messageMark, nextBatch} from '../../model/messages/envelope.js';
import {deliveryLock, lowerFlag} from '../../model/messages/inbox.js';
import {type Message, type MessageFact, queuedFor} from '../../model/messages/message.js';
import {changeMessages, readMessages, recordMessages} from '../../model/messages/message-log.js';
import {type Session, sessionOfRun} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {tryLock} from '../../system/lock.js';
import {pause, waitUntil} from '../../system/wait.js';
import {printable} from '../../text/printable.js';
import {isAtRest, paceCorrections} from '../../tracker/correct-status.js';
import {explainMove, noteInterruption} from '../../tracker/courier.js';
import {confirmMessages} from '../../tracker/receipts.js';
import {currentActivity, settleRuns} from '../../tracker/runs.js';
import {settlePauses} from './lines.js';

/** How many seconds an idle agent may leave a batch in its queue. */
const takingAllowance = 35;

/** Records facts of those messages that still wait, unseen by a hook. */
function settle(project: Project, batch: Message[], makeFacts: (message: Message) => MessageFact[]): Promise<void> {
	return changeMessages(project, ({messages}) => {
		const waiting = batch.filter(({id}) => messages[id]?.state === 'queued' && !messages[id].sighting);
		recordMessages(project, ...waiting.flatMap(makeFacts));
	});
}

const failure = ({id}: Message, reason: string): MessageFact => ({type: 'message.failed', message: id, reason});

/** The messages are recorded as in the queue before they are put there, so that no crash can double one. */
async function handOver(project: Project, session: Session, run: string, queue: Queue): Promise<void> {
	const conversation = session.conversations[0]?.id;
	if (!conversation) return;
	const move = await explainMove(project, session, run);
	if (move) return settle(project, queuedFor(readMessages(project), run), each => [failure(each, move)]);
	const fresh = await changeMessages(project, state => {
		const batch = nextBatch(queuedFor(state, run));
		for (const {id: message, enqueuedIn = conversation} of batch) {
			recordMessages(
				project,
				{type: 'message.claimed', message},
				{type: 'message.enqueued', message, conversation: enqueuedIn},
			);
		}
		return batch.filter(({enqueuedIn}) => !enqueuedIn);
	});
	if (fresh.length === 0) return;
	const outcome = await queue
		.add(session, conversation, fresh.map(envelope).join('\n'))
		.catch((error): Queued => ({kind: 'refused', reason: explain(error).message}));
	// Only a receipt, or the lack of one, settles what is unknown.
	if (outcome.kind !== 'refused') return;
	const reason = `${getAgent(session.agent).title} refused it: ${printable(outcome.reason.slice(0, 300))}`;
	await settle(project, fresh, each => [{type: 'message.enqueued', message: each.id}, failure(each, reason)]);
}

/** For a batch that no hook has seen. A hook may have been killed, so the transcript is asked. */
async function giveUp(project: Project, session: Session, batch: Message[]): Promise<void> {
	const traces = (await findSavedConversation(session))?.transcript.findMarks(batch.map(messageMark));
	const reason = `${getAgent(session.agent).title} has not taken it from its queue, and may yet do so`;
	await settle(project, batch, each =>
		traces?.get(messageMark(each)) === 'arrived' && !each.isKept
			? [{type: 'message.delivered', message: each.id, to: session.id}]
			: [failure(each, reason)],
	);
}

/** Whether any message waits. The flag is lowered under the lock that a sender raises it under. */
const hasWaiting = (project: Project, run: string) =>
	changeMessages(project, state => {
		if (queuedFor(state, run).length > 0) return true;
		lowerFlag(project.store, run);
		return false;
	});

/** Messages wait here until the session is idle and the batch before has its receipt, so that they can be withdrawn. */
async function deliverQueued(project: Project, run: string): Promise<void> {
	const correctNowAndThen = paceCorrections(project);
	let idleSince = process.uptime();
	while (await hasWaiting(project, run)) {
		await settleRuns(project);
		await correctNowAndThen();
		await confirmMessages(project);
		const session = sessionOfRun(readJournal(project), run);
		const queue = session && (await getAgent(session.agent).queue?.());
		// After an interruption, the hook of the next prompt starts another courier.
		if (!queue || noteInterruption(project, session, run)) return;
		const queued = queuedFor(readMessages(project), run);
		const unconfirmed = queued.filter(({claimedAt}) => claimedAt !== undefined);

		if (!isWatched(session)) {
			await settle(project, queued, each => [failure(each, "the session runs without Forkline's hooks")]);
		} else if (currentActivity(project, session).status !== 'idle') {
			idleSince = process.uptime();
		} else if (unconfirmed.length === 0) {
			const isKnown = await settlePauses(project, session, run);
			// The hook of the next prompt starts another courier for lines that are paused.
			if (isKnown && nextBatch(queuedFor(readMessages(project), run)).length === 0) return;
			// The agent would run it behind a dialog.
			if (isKnown && (await isAtRest(project, session))) await handOver(project, session, run, queue);
			idleSince = process.uptime();
		} else if (process.uptime() - idleSince > takingAllowance) {
			await giveUp(project, session, unconfirmed);
		}
		await pause(200);
	}
}

export async function enqueueMessages(project: Project, run: string): Promise<void> {
	// Another courier may be at work, or just leaving.
	const release = await waitUntil(() => tryLock(deliveryLock(project.store, run)), 400, 20 + Math.random() * 40);
	if (!release) return;
	try {
		await deliverQueued(project, run);
	} finally {
		release();
	}
}
