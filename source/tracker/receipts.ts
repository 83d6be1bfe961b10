// Decides whether the model got a prompt that a hook saw. This is where first lines and messages become "delivered".

import {findSavedConversation} from '../agents/registry.js';
import type {PromptResult} from '../agents/transcript.js';
import {firstLine, holdsFirstLine} from '../model/handoffs/first-line.js';
import {firstLineDelivered, getHandoff, type Handoff} from '../model/handoffs/handoff.js';
import {changeJournal, readJournal, record} from '../model/journal.js';
import {isPromptOf, messageMark} from '../model/messages/envelope.js';
import {type Message, type MessageFact, queuedMessages} from '../model/messages/message.js';
import {changeMessages, readMessages, recordMessages} from '../model/messages/message-log.js';
import {readRunStatus} from '../model/sessions/run-status.js';
import {getSession, runningSessions, type Session} from '../model/sessions/session.js';
import type {Activity} from '../model/sessions/status.js';
import type {DeliveryFailure, Sighting} from '../model/sighting.js';
import type {Project} from '../store/project.js';
import {startWorker} from '../store/workers.js';
import {attempt, tryStat} from '../system/files.js';
import {printable} from '../text/printable.js';
import {isWithin} from '../text/time.js';
import {currentActivity} from './runs.js';

/** With `hook-only`, the conversation cannot be read, and nothing speaks against the hook. */
type Judgement =
	{kind: 'delivered'; isAnswered?: boolean} | {kind: 'hook-only'} | ({kind: 'failure'} & DeliveryFailure);

/** Only the model's answer can undo a failure. */
const undoesFailure = (judgement: Judgement) => judgement.kind === 'delivered' && judgement.isAnswered === true;

/** A request that is refused, as for sign-in or credit, is refused within this many milliseconds. */
const refusalAllowance = 1500;
/** The transcript is written a moment after things happen. */
const writingAllowance = 2500;
/** Other hooks have had their say by now, unless they were given more time. */
const hookAllowance = 35_000;

const isPast = (allowance: number, at: number) => !isWithin(allowance, at, Date.now());

const failure = (reason: string, isKept = false): Judgement => ({
	kind: 'failure',
	reason: printable(reason.replace(/\s+/g, ' ').slice(0, 500)),
	isKept,
});

/** For a prompt that is in the conversation with no answer yet. */
function judgeRequest(
	outcome: PromptResult,
	path: string,
	sighting: Sighting,
	activity: Activity,
): Judgement | undefined {
	const writtenAt = Math.floor(tryStat(path)?.mtimeMs ?? 0);
	if (activity.status === 'idle' || activity.status === 'ended') {
		if (!isPast(writingAllowance, Math.max(activity.at, sighting.at, writtenAt))) return undefined;
		if (outcome.kind === 'retrying') return failure('the request to the model failed', true);
		return failure('it was interrupted before the model answered');
	}
	// A model may think for long before it answers, so a request that still stands counts.
	const stands = isPast(refusalAllowance, Math.max(sighting.at, writtenAt)) || isPast(hookAllowance, sighting.at);
	return stands && outcome.kind === 'entered' ? {kind: 'delivered'} : undefined;
}

/** For a prompt of which the transcript shows nothing, only the course of the turn is left to go by. */
function judgeTurn(project: Project, session: Session, sighting: Sighting, isSaved: boolean): Judgement | undefined {
	const {status, error, at} = currentActivity(project, session);
	const {promptedAt = 0, stoppedAt = 0} = readRunStatus(project.store, sighting.run) ?? {};
	const isLastPrompt = promptedAt <= sighting.at;
	if (stoppedAt > sighting.at && (isLastPrompt || !isSaved))
		return isPast(writingAllowance, stoppedAt) ? {kind: 'hook-only'} : undefined;

	const isOver = status === 'idle' || status === 'ended' || (isSaved && !isLastPrompt);
	if (!isOver) return !isSaved && isPast(hookAllowance, sighting.at) ? {kind: 'hook-only'} : undefined;
	if (!isPast(writingAllowance, Math.max(at, sighting.at))) return undefined;
	if (error) return failure(`the request to the model failed: ${error}`, true);
	if (status === 'ended') return failure('the session ended before the model was called');
	return failure('it was interrupted or blocked before the model was called');
}

/** The transcript of the conversation that the hook was in, or of a later one. An earlier one is of another try. */
async function findTranscript(session: Session, sighting: Sighting) {
	const own = session.conversations.findIndex(({transcript}) => transcript === sighting.transcript);
	const conversations = own < 0 ? session.conversations : session.conversations.slice(0, own + 1);
	return (await findSavedConversation({...session, conversations}))?.transcript;
}

/** Nothing, while it is too early to say. */
async function judgeSighting(
	project: Project,
	session: Session,
	sighting: Sighting,
	holds: (text: string) => boolean,
): Promise<Judgement | undefined> {
	const transcript = await findTranscript(session, sighting);
	// A conversation that has moved to another process goes on in another file.
	const from = transcript?.path === sighting.transcript ? sighting.offset : 0;
	const outcome = attempt(() => transcript?.findPromptResult({holds, from, since: sighting.since}));
	if (outcome?.kind === 'answered') return {kind: 'delivered', isAnswered: true};
	if (outcome?.kind === 'refused') return failure(outcome.reason, outcome.isKept);
	// A session that was stopped mid-request has the prompt in its conversation when it is resumed.
	if (outcome?.kind === 'entered' && !session.run) return {kind: 'delivered'};
	if (transcript && outcome) return judgeRequest(outcome, transcript.path, sighting, currentActivity(project, session));
	return judgeTurn(project, session, sighting, transcript !== undefined);
}

async function findOutcome(project: Project, message: Message): Promise<MessageFact | undefined> {
	const {id, to, sighting} = message;
	const session = getSession(readJournal(project), to);
	if (!session || !sighting) return undefined;
	// A block from before it was handed over is another message's.
	const since = Math.max(sighting.since, message.claimedAt ?? 0);
	const judged = await judgeSighting(
		project,
		session,
		{...sighting, since},
		text => text.includes(messageMark(message)) || isPromptOf(message, text),
	);
	if (!judged || (message.state !== 'queued' && !undoesFailure(judged))) return undefined;
	if (judged.kind === 'delivered') return {type: 'message.delivered', message: id, to};
	if (judged.kind === 'hook-only') return {type: 'message.presumed', message: id, to};
	return {type: 'message.failed', message: id, reason: judged.reason, isKept: judged.isKept};
}

/** Settles the messages that a hook has seen, as far as their conversations show what became of them. */
export async function confirmMessages(project: Project, messages = queuedMessages(readMessages(project))) {
	const outcomes: {judged: Message; fact: MessageFact}[] = [];
	for (const judged of messages) {
		const fact = await findOutcome(project, judged);
		if (fact) outcomes.push({judged, fact});
	}
	if (outcomes.length === 0) return;
	await changeMessages(project, state => {
		const standing = outcomes.filter(({judged}) => {
			const present = state.messages[judged.id];
			return present?.state === judged.state && present.sighting?.at === judged.sighting?.at;
		});
		recordMessages(project, ...standing.map(({fact}) => fact));
	});
}

/** Records a judgement of the handoff as it was read, and has the source stopped if the fork asked for that. */
export async function settleFirstLine(project: Project, judged: Handoff, session: string, judgement: Judgement) {
	const subject = {handoff: judged.id, session};
	const isFirstReceipt = await changeJournal(project, journal => {
		const handoff = getHandoff(journal, judged.id);
		if (!handoff || handoff.receipts[session]) return false;
		if (judgement.kind !== 'failure') {
			record(project, {type: judgement.kind === 'delivered' ? 'handoff.delivered' : 'handoff.presumed', ...subject});
			return !firstLineDelivered(handoff);
		}
		const {reason, isKept} = judgement;
		const sighting = handoff.sightings?.[session];
		const isNews = sighting?.at === judged.sightings?.[session]?.at && !sighting?.failure;
		if (isNews) record(project, {type: 'handoff.blocked', ...subject, reason, isKept});
		return false;
	});
	if (!isFirstReceipt || !judged.plan.stopsRun) return;
	startWorker(project, {job: 'stop-source', handoff: judged.id});
}

/** Settles the first line that a receiver's hook has seen, as far as its conversation shows what became of it. */
export async function confirmFirstLine(project: Project, handoff: Handoff, receiver: Session): Promise<void> {
	const sighting = handoff.sightings?.[receiver.id];
	if (!sighting) return;
	const judgement = await judgeSighting(project, receiver, sighting, text => holdsFirstLine(text, firstLine(handoff)));
	if (!judgement || (sighting.failure && !undoesFailure(judgement))) return;
	await settleFirstLine(project, handoff, receiver.id, judgement);
}

/** Does the work of a confirming process that was killed. It reads a transcript only for what is unsettled. */
export async function confirmReceipts(project: Project): Promise<void> {
	const journal = readJournal(project);
	for (const receiver of runningSessions(journal)) {
		const handoff = getHandoff(journal, receiver.handoff);
		if (handoff && !handoff.sightings?.[receiver.id]?.failure) await confirmFirstLine(project, handoff, receiver);
	}
	await confirmMessages(project);
}

/** A hook that was killed leaves a first line that arrived, with no sighting. */
async function findUnseenLine(project: Project, handoff: Handoff, receiver: Session): Promise<void> {
	const saved = await findSavedConversation(receiver);
	const outcome = saved?.transcript.findPromptResult({
		holds: text => holdsFirstLine(text, firstLine(handoff)),
		from: 0,
	});
	if (outcome?.kind === 'answered') await settleFirstLine(project, handoff, receiver.id, {kind: 'delivered'});
}

/** Asks each receiver's transcript, so that a line that arrived is neither waited for in vain nor sent again. */
export async function recoverReceipts(project: Project, id: string | undefined): Promise<void> {
	const journal = readJournal(project);
	const handoff = getHandoff(journal, id);
	if (!handoff) return;
	for (const receiver of handoff.receivers.flatMap(session => journal.sessions[session] ?? [])) {
		if (handoff.sightings?.[receiver.id]) await confirmFirstLine(project, handoff, receiver);
		else if (!handoff.receipts[receiver.id]) await findUnseenLine(project, handoff, receiver);
	}
}
