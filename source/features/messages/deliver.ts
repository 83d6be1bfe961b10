import {writeSync} from 'node:fs';
import {findMarks} from '../../agents/claude/transcript.js';
import {savedConversation} from '../../agents/claude/transcript-files.js';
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
import {changeMessages, readMessages, recordMessages} from '../../model/messages/log.js';
import {type Message, type MessageFact, queuedFor} from '../../model/messages/message.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import {type Session, sessionOfRun} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {tryLock} from '../../system/lock.js';
import {findProcess} from '../../system/process.js';
import {pause, waitUntil} from '../../system/wait.js';
import {isWithin} from '../../text/time.js';
import type {Caller} from '../../tracker/caller.js';
import {startNotice} from '../../tracker/notes.js';
import {refreshRunning} from '../../tracker/refresh.js';
import {currentActivity} from '../../tracker/runs.js';

/** After a session has been idle for this many seconds with no receipt for a batch, its transcript is asked. */
const receiptAllowance = 8;
/** How long Claude may take over a batch that it was handed, in milliseconds. A machine that swaps can stall it. */
const stallAllowance = 30_000;

const afterClear = `Auto-clear, which the user turned on, has cleared this conversation. ${startNotice} Then go on with the work.`;

const flushing = 'A message that was sent earlier comes with this notice.';

/**
 * Settles a batch that has no receipt. It is sent again only if the transcript has no trace of it, and its courier was
 * killed or Claude has had time enough. Returns whether Claude holds it, and needs a turn to take it in.
 */
async function recover({project, run}: Caller, session: Session, claimed: Message[]): Promise<boolean> {
	const transcript = savedConversation(session.conversations)?.transcript;
	const traces = transcript ? findMarks(transcript, claimed.map(messageMark)) : undefined;
	const overdue = claimed.some(({claimedAt = 0}) => !isWithin(stallAllowance, claimedAt, Date.now()));
	const facts = claimed.flatMap((each): MessageFact[] => {
		const [message, trace] = [each.id, traces?.get(messageMark(each))];
		if (trace === 'arrived') return [{type: 'message.delivered', message, to: session.id}];
		// The sender is told, and later messages go on.
		if (trace === 'held')
			return overdue ? [{type: 'message.failed', message, reason: 'Claude Code took it, and gave no receipt'}] : [];
		return overdue || !wasHandedOver(project.store, run) ? [{type: 'message.released', message}] : [];
	});
	await changeMessages(project, () => recordMessages(project, ...facts));
	return !overdue && [...(traces?.values() ?? [])].includes('held');
}

function claim(project: Project, run: string): Promise<Message[]> {
	return changeMessages(project, state => {
		const batch = nextBatch(queuedFor(state, run));
		setHandedOver(project.store, run, false);
		recordMessages(project, ...batch.map(({id}) => ({type: 'message.claimed', message: id}) as const));
		if (batch.length === 0) lowerFlag(project.store, run);
		return batch;
	});
}

/**
 * Messages are held here, not in Claude's own queue, until the session is idle and the batch before has its receipt.
 * That keeps them in order, and lets one be withdrawn for as long as it waits.
 */
async function awaitBatch(caller: Caller): Promise<string[]> {
	const {project, run, pid} = caller;
	const began = process.uptime();
	let busyAt = began;
	while (findProcess(pid)) {
		const session = sessionOfRun(readJournal(project), run);
		if (!session) break;
		const queued = queuedFor(readMessages(project), run);
		const claimed = queued.filter(message => message.claimedAt !== undefined);
		const idle = currentActivity(project, session).status === 'idle' && !isAwaitingFirstPrompt(project, session);
		if (queued.length === 0 || (idle && claimed.length === 0)) return (await claim(project, run)).map(envelope);
		if (!idle) busyAt = process.uptime();
		else if (process.uptime() - busyAt > receiptAllowance) {
			if (await recover(caller, session, claimed)) return [flushing];
			busyAt = process.uptime();
		}
		const long = process.uptime() - began > 1;
		if (long) await refreshRunning(project);
		await pause(long ? 200 : 30);
	}
	return [];
}

/** A receiver starts with its first line, so a message must not get ahead of that. */
function isAwaitingFirstPrompt(project: Project, session: Session): boolean {
	const live = session.run && readRunStatus(project.store, session.run.id);
	return Boolean(live?.expects && !live.prompted && isWithin(5000, live.at, Date.now()));
}

/** Runs in the background when the bell rings. Exit code 2 makes Claude wake with what is on standard error. */
export async function deliverMessages(caller: Caller): Promise<void> {
	const lock = deliveryLock(caller.project.store, caller.run);
	// Another courier may be waiting, or just leaving; or two may have started at once and turned each other away.
	const release = await waitUntil(() => tryLock(lock), 400, 20 + Math.random() * 40);
	if (!release) return;
	try {
		const waking = isWakeAsked(caller.project.store, caller.run);
		if (waking) dropWake(caller.project.store, caller.run);
		const lines = waking ? [afterClear] : await awaitBatch(caller);
		if (lines.length === 0) return;
		writeSync(2, `${lines.join('\n')}\n`);
		process.exitCode = 2;
		attempt(() => setHandedOver(caller.project.store, caller.run, true));
	} finally {
		release();
	}
}
