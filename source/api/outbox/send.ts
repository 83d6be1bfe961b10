// Sends a message to another machine, so that a cut link neither loses it nor doubles it.
import {refuseSecrets} from '../../documents/secrets/redact.js';
import {explain, ForklineError} from '../../errors.js';
import {requireOwnMessage} from '../../features/messages/send.js';
import {checkMessageText, type Sender} from '../../model/messages/message.js';
import {findOutgoing, findRepeated, type MessageDraft, readOutbox, recordOutbox} from '../../model/messages/outbox.js';
import {exclusively, type Project} from '../../store/project.js';
import {newId} from '../../system/ids.js';
import {thisProcess} from '../../system/process.js';
import type {Input, Output} from '../operations.js';
import type {FarApi} from '../ssh/far-api.js';
import {fromRefusal} from '../ssh/refusal.js';
import {type FarMessageView, neverArrived, recordStanding, standingFrom} from './message-view.js';

type Intent = Input<'takeMessage'>['intent'];
type Reply = Output<'takeMessage'>;

/** One try. With `wait`, it ends at the receipt, or fails after that many seconds. */
type Try = {id: string; draft: MessageDraft; intent: Intent; wait?: number};

/** Seconds. A far side stops waiting this soon after its link is gone. */
const longestAsk = 5;

const recordTry = (project: Project, id: string, draft: MessageDraft) =>
	recordOutbox(project, {type: 'outbox.tried', message: id, draft, process: thisProcess()});

function recordUnsent(project: Project, id: string, draft: MessageDraft, cause: string): void {
	recordTry(project, id, draft);
	recordStanding(project, id, neverArrived(`it was not sent, since ${cause}`));
	recordOutbox(project, {type: 'outbox.cut', message: id});
}

async function awaitReceipt(api: FarApi, id: string, seconds: number): Promise<Reply> {
	const deadline = process.uptime() + seconds;
	for (;;) {
		const left = Math.max(0, deadline - process.uptime());
		const reply = await api.call('awaitMessage', {id, seconds: Math.min(left, longestAsk)});
		if (reply.refusal?.code !== 'timeout') return reply;
		if (left > longestAsk) continue;
		const message = `the message has no receipt after ${seconds} s, and stays queued`;
		return {...reply, refusal: {...reply.refusal, message}};
	}
}

function explainCut(project: Project, {id, intent}: Try, error: unknown): ForklineError {
	const {code, message: cause} = explain(error);
	if (intent === 'withdraw') {
		const hint = `run \`forkline cancel ${id}\` again`;
		return new ForklineError(code, `${cause}; it is unknown whether message ${id} was withdrawn`, hint);
	}
	const isThere = findOutgoing(project, id)?.standing?.state === 'queued';
	const fate = isThere ? `message ${id} is queued there` : `it is unknown whether message ${id} arrived`;
	const hint = `run \`forkline retry ${id}\`, or send the same words again; either way it arrives only once`;
	return new ForklineError(code, `${cause}; ${fate}`, hint);
}

async function converse(project: Project, api: FarApi, {id, draft, intent, wait}: Try): Promise<Reply> {
	const {to, text, from} = draft;
	const taken = await api.call('takeMessage', {id, to, text, from, intent});
	if (taken.message) recordStanding(project, id, standingFrom(taken.message));
	if (taken.refusal || wait === undefined) return taken;
	const settled = await awaitReceipt(api, id, wait);
	if (settled.message) recordStanding(project, id, standingFrom(settled.message));
	return settled;
}

function requireMessage({message, refusal}: Reply, machine: string): FarMessageView {
	if (refusal) throw fromRefusal(refusal, machine);
	if (message) return {...message, machine};
	throw new ForklineError('far-version', `${machine} said nothing of the message`, 'run `forkline messages`');
}

/** Makes a try that has been recorded. */
async function finishTry(project: Project, api: FarApi, attempt: Try): Promise<FarMessageView> {
	const {id, intent} = attempt;
	const reply = await converse(project, api, attempt).catch(error => {
		recordOutbox(project, {type: 'outbox.cut', message: id});
		throw explainCut(project, attempt, error);
	});
	const refusal = reply.message ? null : reply.refusal;
	if (refusal && intent !== 'send') recordStanding(project, id, neverArrived(refusal.message));
	recordOutbox(project, {type: refusal && intent === 'send' ? 'outbox.refused' : 'outbox.answered', message: id});
	return requireMessage(reply, api.machine.name);
}

/**
 * Throws if the link fails, and the message then stays in the outbox. The same words, sent again after that, are the
 * same message, and `isRepeat` says so.
 */
export async function sendToMachine(
	project: Project,
	api: FarApi,
	{to, text, from, wait}: {to: string; text: string; from: Sender; wait?: number},
): Promise<{message: FarMessageView; isRepeat: boolean}> {
	checkMessageText(text);
	await refuseSecrets(text, 'the message');
	const draft = {machine: api.machine.id, to, text, from};
	const offline = await api.connect().then(() => undefined, explain);
	const {id, isRepeat} = await exclusively(project, 'outbox', () => {
		const earlier = findRepeated(readOutbox(project), draft, Date.now());
		const id = earlier?.id ?? newId();
		if (!offline) recordTry(project, id, draft);
		else if (!earlier) recordUnsent(project, id, draft, offline.message);
		return {id, isRepeat: earlier !== undefined};
	});
	if (offline) {
		const hint = `${offline.hint}; then run \`forkline retry ${id}\`, or send the same words again`;
		throw new ForklineError(offline.code, `${offline.message}; message ${id} is kept here`, hint);
	}
	return {message: await finishTry(project, api, {id, draft, intent: isRepeat ? 'retry' : 'send', wait}), isRepeat};
}

/** Retries or withdraws a message of that machine, whether or not it was sent from here. */
export async function settleOnMachine(
	project: Project,
	api: FarApi,
	{id, intent, by, wait}: {id: string; intent: 'retry' | 'withdraw'; by: Sender; wait?: number},
): Promise<FarMessageView> {
	const outgoing = findOutgoing(project, id);
	if (!outgoing) {
		const found = await api.call('matchMessage', {query: id});
		if (!found) throw new ForklineError('not-found', `there is no message "${id}"`, 'run `forkline messages`');
		const draft = {machine: api.machine.id, to: found.to, text: found.text, from: by};
		return requireMessage(await converse(project, api, {id: found.id, draft, intent, wait}), api.machine.name);
	}
	const {machine, to, text, from} = outgoing;
	if (intent === 'retry') requireOwnMessage(from, by);
	const draft = {machine, to, text, from};
	await api.connect();
	recordTry(project, id, draft);
	return finishTry(project, api, {id, draft, intent, wait});
}
