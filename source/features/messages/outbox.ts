// Messages to other machines, sent so that a cut link neither loses nor doubles one.

import {refuseSecrets} from '../../documents/secrets/redact.js';
import {explain, ForklineError, raisedOn} from '../../errors.js';
import {checkMessageText, type Sender} from '../../model/messages/message.js';
import {
	findOutgoing,
	findRepeated,
	type MessageDraft,
	type Outgoing,
	readOutbox,
	recordOutbox,
	type Standing,
} from '../../model/messages/outbox.js';
import type {Origin} from '../../operation.js';
import {promptly} from '../../remote/remotes.js';
import {type Machine, readMachines} from '../../store/machines.js';
import {exclusively, type Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {isAlive, thisProcess} from '../../system/process.js';
import type {MessageView} from '../../tracker/views.js';
import {requireOwnMessage} from './queue.js';
import {awaitMessage, identify, type Reply, report, type ToldMessage, take} from './remote.js';

/** While its state is `unknown`, `to` and `toName` are the session as the sender named it. */
export type RemoteMessageView = Omit<ToldMessage, 'state' | 'machine'> & {
	state: MessageView['state'] | 'unknown';
	machine: string;
};

function outgoingView(message: Outgoing, machine: string): RemoteMessageView {
	const {id, to, text, from, writtenAt, standing, process} = message;
	const doubt = process && isAlive(process) ? `it is on its way to ${machine}` : `${machine} has not answered`;
	return {
		id,
		machine,
		to: standing?.session?.id ?? to,
		toName: standing?.session?.name ?? to,
		text,
		state: standing?.state ?? 'unknown',
		from: from.name,
		asUser: from.asUser === true,
		paused: false,
		reason: standing ? standing.reason : doubt,
		hookOnly: standing?.hookOnly ?? false,
		queuedAt: writtenAt,
		settledAt: standing?.settledAt ?? null,
	};
}

/** What was sent from here, as it was last known, oldest first. This asks no machine. */
export function listOutgoing(project: Project): RemoteMessageView[] {
	const outbox = readOutbox(project);
	if (outbox.length === 0) return [];
	const names = new Map(readMachines(project).map(({id, name}) => [id, name]));
	return outbox.flatMap(message => {
		const machine = names.get(message.machine);
		return machine === undefined ? [] : [outgoingView(message, machine)];
	});
}

const recordStanding = (project: Project, message: string, standing: Standing) =>
	recordOutbox(project, {type: 'outbox.heard', message, standing});

const standingFrom = ({state, to, toName, reason, hookOnly, settledAt}: ToldMessage): Standing => ({
	state,
	session: {id: to, name: toName},
	reason,
	hookOnly,
	settledAt,
});

const neverArrived = (reason: string): Standing => ({
	state: 'failed',
	reason,
	hookOnly: false,
	settledAt: Date.now(),
});

type Intent = 'send' | 'retry' | 'withdraw';

/** A project, and one of its other machines. */
type Peer = Pick<Origin, 'project' | 'remotes'> & {machine: Machine};

/** One try. With `wait`, it ends at the receipt, or fails after that many seconds. */
type Try = {id: string; draft: MessageDraft; intent: Intent; wait?: number};

/** Seconds. A remote side stops waiting this soon after its link is gone. */
const longestAsk = 5;

const recordTry = (project: Project, id: string, draft: MessageDraft) =>
	recordOutbox(project, {type: 'outbox.tried', message: id, draft, process: thisProcess()});

function recordUnsent(project: Project, id: string, draft: MessageDraft, cause: string): void {
	recordTry(project, id, draft);
	recordStanding(project, id, neverArrived(`it was not sent, since ${cause}`));
	recordOutbox(project, {type: 'outbox.cut', message: id});
}

async function awaitReceipt(peer: Peer, id: string, seconds: number): Promise<Reply> {
	const deadline = process.uptime() + seconds;
	for (;;) {
		const left = Math.max(0, deadline - process.uptime());
		const reply = await peer.remotes.call(peer.machine, awaitMessage, {id, seconds: Math.min(left, longestAsk)});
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
	const outcome = isThere ? `message ${id} is queued there` : `it is unknown whether message ${id} arrived`;
	const hint = `run \`forkline retry ${id}\`, or send the same words again; either way it arrives only once`;
	return new ForklineError(code, `${cause}; ${outcome}`, hint);
}

async function converse(peer: Peer, {id, draft, intent, wait}: Try): Promise<Reply> {
	const {project} = peer;
	const {to, text, from} = draft;
	const taken = await peer.remotes.call(peer.machine, take, {id, to, text, from, intent});
	if (taken.message) recordStanding(project, id, standingFrom(taken.message));
	if (taken.refusal || wait === undefined) return taken;
	const settled = await awaitReceipt(peer, id, wait);
	if (settled.message) recordStanding(project, id, standingFrom(settled.message));
	return settled;
}

function requireMessage({message, refusal}: Reply, machine: string): RemoteMessageView {
	if (refusal) throw raisedOn(machine, refusal);
	if (message) return {...message, machine};
	throw new ForklineError('far-version', `${machine} said nothing of the message`, 'run `forkline messages`');
}

/** Makes a try that has been recorded. */
async function finishTry(peer: Peer, attempt: Try): Promise<RemoteMessageView> {
	const {project} = peer;
	const {id, intent} = attempt;
	const reply = await converse(peer, attempt).catch(error => {
		recordOutbox(project, {type: 'outbox.cut', message: id});
		throw explainCut(project, attempt, error);
	});
	const refusal = reply.message ? null : reply.refusal;
	if (refusal && intent !== 'send') recordStanding(project, id, neverArrived(refusal.message));
	recordOutbox(project, {type: refusal && intent === 'send' ? 'outbox.refused' : 'outbox.answered', message: id});
	return requireMessage(reply, peer.machine.name);
}

/**
 * Throws if the link fails, and the message then stays in the outbox. The same words, sent again after that, are the
 * same message, and `isRepeat` says so.
 */
export async function sendToMachine(
	peer: Peer,
	{to, text, from, wait}: {to: string; text: string; from: Sender; wait?: number},
): Promise<{message: RemoteMessageView; isRepeat: boolean}> {
	const {project} = peer;
	checkMessageText(text);
	await refuseSecrets(text, 'the message');
	const draft = {machine: peer.machine.id, to, text, from};
	const offline = await peer.remotes.connect(peer.machine).then(() => undefined, explain);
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
	return {message: await finishTry(peer, {id, draft, intent: isRepeat ? 'retry' : 'send', wait}), isRepeat};
}

/** Retries or withdraws a message of that machine, whether or not it was sent from here. */
export async function settleOnMachine(
	peer: Peer,
	{id, intent, by, wait}: {id: string; intent: 'retry' | 'withdraw'; by: Sender; wait?: number},
): Promise<RemoteMessageView> {
	const {project} = peer;
	const outgoing = findOutgoing(project, id);
	if (!outgoing) {
		const found = await peer.remotes.call(peer.machine, identify, {query: id});
		if (!found) throw new ForklineError('not-found', `there is no message "${id}"`, 'run `forkline messages`');
		const draft = {machine: peer.machine.id, to: found.to, text: found.text, from: by};
		return requireMessage(await converse(peer, {id: found.id, draft, intent, wait}), peer.machine.name);
	}
	const {machine, to, text, from} = outgoing;
	if (intent === 'retry') requireOwnMessage(from, by);
	const draft = {machine, to, text, from};
	await peer.remotes.connect(peer.machine);
	recordTry(project, id, draft);
	return finishTry(peer, {id, draft, intent, wait});
}

const isBeingSent = ({process}: Outgoing) => process !== undefined && isAlive(process);

const isUnsettled = ({standing}: Outgoing) => standing === undefined || standing.state === 'queued';

const listUndelivered = (project: Project, machine: string) =>
	readOutbox(project).filter(each => each.machine === machine && each.standing?.state !== 'delivered');

async function askAndRecord(peer: Peer, session?: string) {
	const {project} = peer;
	const asked = listUndelivered(project, peer.machine.id).filter(each => !isBeingSent(each));
	const reply = await peer.remotes.call(peer.machine, report, {ids: asked.map(({id}) => id), session});
	// One that was tried again meanwhile has a later answer than this.
	for (const message of asked.filter(each => each === findOutgoing(project, each.id))) {
		const told = reply.messages.find(({id}) => id === message.id);
		if (told ? told.state === message.standing?.state : !isUnsettled(message)) continue;
		const reason = `${peer.machine.name} ${message.standing ? 'no longer has it' : 'has not received it'}`;
		attempt(() => recordStanding(project, message.id, told ? standingFrom(told) : neverArrived(reason)));
	}
	return reply;
}

/** All that was sent from here. Only a machine that has a message still to settle is asked. */
export async function updateOutbox({
	project,
	remotes,
}: Origin): Promise<{messages: RemoteMessageView[]; problems: string[]}> {
	const waiting = readMachines(project).filter(({id}) => listUndelivered(project, id).some(isUnsettled));
	const results = await Promise.allSettled(
		waiting.map(machine => promptly(machine, askAndRecord({project, remotes, machine}))),
	);
	const problems = results.flatMap(result => (result.status === 'rejected' ? [explain(result.reason).message] : []));
	return {messages: listOutgoing(project), problems};
}

/** A remote session's messages, whoever sent them, with those from here that have not reached it. */
export async function readSessionMessages(peer: Peer, session: string): Promise<RemoteMessageView[]> {
	const {project} = peer;
	const machine = peer.machine.name;
	const {messages, addressees} = await askAndRecord(peer, session);
	const isTheirs = ({to}: {to: string}) => to === session || addressees.includes(to);
	const there = messages.filter(isTheirs).map(message => ({...message, machine}));
	const missing = listOutgoing(project).filter(
		each => each.machine === machine && isTheirs(each) && !messages.some(({id}) => id === each.id),
	);
	return [...there, ...missing];
}
