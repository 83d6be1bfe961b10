// What a command does once its transfer has started: edit, wait, and say what came of it.

import {ForklineError} from '../../../errors.js';
import {qualify} from '../../../model/address.js';
import {getHandoff} from '../../../model/handoffs/handoff.js';
import {
	changeTransfer,
	findTransferFailure,
	isTransferring,
	readTransfer,
	type Transfer,
} from '../../../model/handoffs/transfer.js';
import {readJournal} from '../../../model/journal.js';
import {getSession} from '../../../model/sessions/session.js';
import {defaultTimeout, type Origin, type Waiting} from '../../../operation.js';
import type {Project} from '../../../store/project.js';
import {waitUntil} from '../../../system/wait.js';
import {collectRemoteReceipts} from '../../../tracker/remote-receipts.js';
import {describeUsage, hookOnlyWords} from '../../../tracker/view-words.js';
import {type HandoffView, handoffView, type SessionView, sessionView} from '../../../tracker/views.js';
import {overview} from '../../overview/overview.js';
import {editInTerminal} from '../edit.js';
import type {ForkShell, Started} from '../input.js';
import {goOnWithoutScribe} from '../wait.js';
import {waitForDocument} from './carrier.js';
import {type Ends, explainStop, heldError, openEnds} from './ends.js';
import {retryAcross} from './start.js';

function requireTransfer(project: Project, id: string): Transfer {
	const transfer = readTransfer(project, id);
	if (transfer) return transfer;
	throw new ForklineError('not-found', `handoff ${id} is no longer on its way`, 'see `forkline handoffs --all`');
}

const markCut = (project: Project, id: string) =>
	changeTransfer(project, id, transfer => transfer && {...transfer, wasCut: true});

function timeoutError({id, task, to, arrival, step}: Transfer, seconds: number): ForklineError {
	const cause = `"${task}" has no receipt after ${seconds} s`;
	if (!arrival?.receiver || !arrival.waitingFor)
		return new ForklineError(
			'timeout',
			step ? `${cause}: ${step}` : cause,
			`it goes on; see \`forkline retry ${id} --wait\``,
		);
	const receiver = to === null ? arrival.receiver.id : `${to}:${arrival.receiver.id}`;
	const hint = `run \`forkline attach ${receiver}\` and answer it`;
	return new ForklineError('timeout', `${cause}: its receiver waits at ${arrival.waitingFor}`, hint);
}

type Wait = {seconds: number; until: 'receiver' | 'receipt'; show: (step: string) => void};

/** If no receiver is to be opened, it returns once the handoff is there. */
async function waitForTransfer(project: Project, id: string, {seconds, until, show}: Wait): Promise<void> {
	async function isFinished(): Promise<boolean> {
		const transfer = requireTransfer(project, id);
		if (transfer.isOver || (until === 'receiver' && isTransferring(transfer) && transfer.isOpened)) return true;
		show(transfer.step ?? '');
		if (isTransferring(transfer)) return false;
		// The worker may have written its last since the transfer was read.
		const left = requireTransfer(project, id);
		const failure = findTransferFailure(left);
		if (until === 'receiver' && (!failure || failure.code === 'held')) return true;
		if (failure) throw new ForklineError(failure.code, failure.message, failure.hint);
		if (left.isOver || !left.open) return true;
		await collectRemoteReceipts(project);
		return false;
	}
	try {
		if (!(await waitUntil(isFinished, seconds * 1000, 40))) throw timeoutError(requireTransfer(project, id), seconds);
	} catch (error) {
		await markCut(project, id);
		throw error;
	}
}

async function findHandoffView(origin: Origin, {source}: Ends, {id, from, to}: Transfer): Promise<HandoffView> {
	const {project} = origin;
	const journal = readJournal(project);
	const own = from === null || to === null ? getHandoff(journal, id) : undefined;
	if (own) return handoffView(project, journal, own);
	const found = (await source.call(overview, {})).handoffs.find(handoff => handoff.id === id);
	if (found) return {...found, machine: from};
	throw new ForklineError('not-found', `${source.name} has no handoff ${id}`, 'fork again');
}

async function findReceiverView(origin: Origin, {destination}: Ends, transfer: Transfer): Promise<SessionView | null> {
	const {project} = origin;
	const id = transfer.arrival?.receiver?.id;
	if (id === undefined) return null;
	if (!destination.machine) {
		const own = getSession(readJournal(project), id);
		return own ? sessionView(project, own) : null;
	}
	const found = (await destination.call(overview, {recentOnly: true})).sessions.find(session => session.id === id);
	return found ? {...found, machine: transfer.to} : null;
}

/** The handoff is this machine's copy if it has one, and else the source's. */
async function describeTransfer(origin: Origin, id: string) {
	const {project} = origin;
	const transfer = requireTransfer(project, id);
	try {
		const ends = openEnds(origin, transfer);
		const handoff = await findHandoffView(origin, ends, transfer);
		return {transfer, handoff, session: await findReceiverView(origin, ends, transfer)};
	} catch (error) {
		await markCut(project, id);
		throw explainStop(transfer, error);
	}
}

function describeReceiver({arrival, to}: Transfer): string[] {
	if (!arrival?.receiver) return [];
	const {id, name} = arrival.receiver;
	const receipt = arrival.receipts.find(({session}) => session === id);
	const delivery = receipt?.hookOnly ? `first line delivered (${hookOnlyWords})` : 'first line delivered';
	return [`Receiver ${qualify(to, name)} (${qualify(to, id)}): ${receipt ? delivery : 'no receipt yet'}`];
}

function transferLines({transfer, handoff, session}: Awaited<ReturnType<typeof describeTransfer>>): string[] {
	const {arrival, to} = transfer;
	const listing = handoff.machine === null ? 'forkline handoffs' : `forkline handoffs --machine ${handoff.machine}`;
	const state =
		arrival || !transfer.worker ? handoff.state : `on its way to ${to ?? 'this machine'}; see \`${listing}\``;
	const document = arrival ? qualify(to, arrival.path) : qualify(handoff.machine, handoff.path);
	const lines = [`Handoff ${handoff.task} (${qualify(handoff.machine, handoff.id)}): ${state}`, `Document ${document}`];
	if (handoff.usage) lines.push(`The scribe used ${describeUsage(handoff)}`);
	// A later receiver starts in the main checkout, if the worktree has been landed or removed.
	if (arrival?.folder && (session?.cwd ?? arrival.folder) === arrival.folder)
		lines.push(`Worktree ${qualify(to, arrival.folder)}, on the branch ${arrival.branch}`);
	lines.push(...describeReceiver(transfer));
	if (handoff.sourceStop) lines.push(`Source: ${handoff.sourceStop}`);
	return lines;
}

/** The document is edited on the source's machine, before it goes anywhere. */
async function edit({context, lendTerminal}: ForkShell, transfer: Transfer): Promise<void> {
	const {source} = openEnds(context, transfer);
	const {id: handoff, open} = transfer;
	await goOnWithoutScribe(
		context,
		waitForDocument(source, handoff, context.progress).finally(() => context.progress('')),
	);
	await editInTerminal(context, source.machine, handoff, lendTerminal);
	await retryAcross(context, {handoff, open});
}

export async function finishTransfer(shell: ForkShell, started: Started, {wait, timeout}: Waiting): Promise<void> {
	const {context} = shell;
	const {project, remark, progress} = context;
	const {id, task, next, transfer: {isRepeat, isWriting, willBeHeld} = {}} = started;
	const transfer = readTransfer(project, id);
	if (isRepeat && !transfer?.isOver) remark(`Going on with ${task} (${id}), which was asked for before.`);
	if (transfer && next === 'edit') await edit(shell, transfer);
	// As on one machine, only the scribe and the receipt are not waited for.
	if (wait || !isWriting || next === 'edit') {
		const until = wait ? 'receipt' : 'receiver';
		await waitForTransfer(project, id, {seconds: timeout ?? defaultTimeout, until, show: progress}).finally(() =>
			progress(''),
		);
	}
	if (willBeHeld && !wait) {
		const {message, hint} = heldError(id, transfer?.to ?? '');
		remark(`note: ${message}; ${hint}`);
	}
	const outcome = await describeTransfer(context, id);
	await shell.print({handoff: outcome.handoff, session: outcome.session}, () => transferLines(outcome));
}
