// Starts a fork, an open or a retry that involves another machine. The source's machine is asked while the user waits, and a worker does the rest.

import {errorCode, ForklineError, usageError} from '../../../errors.js';
import {digest} from '../../../git/file-state.js';
import {readHandoff} from '../../../model/find.js';
import {getHandoff} from '../../../model/handoffs/handoff.js';
import {
	changeTransfer,
	findLostMachine,
	isTransferring,
	listTransfers,
	type OpeningOptions,
	readTransfer,
	removeTransfer,
	type Transfer,
	type TransferOptions,
	transferOptionsSchema,
	writingSchema,
} from '../../../model/handoffs/transfer.js';
import {readJournal} from '../../../model/journal.js';
import type {Origin} from '../../../operation.js';
import {revealFlags} from '../../../store/hidden-flags.js';
import type {Project} from '../../../store/project.js';
import {startWorker} from '../../../store/workers.js';
import {newId} from '../../../system/ids.js';
import {thisProcess} from '../../../system/process.js';
import {waitUntil} from '../../../system/wait.js';
import {isUser, whoIsCalling} from '../../../tracker/who-is-calling.js';
import {expectHandoff} from '../../carry/receive.js';
import {checkChoices, redactWords} from '../create.js';
import type {Fork, Route, Started} from '../input.js';
import {surveyDestination} from './destination.js';
import {type Ends, explainStop, isCut, openEnds, toStoredFailure} from './ends.js';
import {beginSending, surveySource} from './source.js';

type Departure = {
	isRepeat?: boolean;
	willBeHeld?: boolean;
	edit?: boolean;
	noModel?: boolean;
	known?: string[];
	/** It has set out before, so something may have been made. */
	isResumed?: boolean;
};

async function begin(project: Project, ends: Ends, transfer: Transfer, {edit, noModel, known}: Departure) {
	const {source, destination, isCarried} = ends;
	const {id: handoff, writing, open} = transfer;
	const to = isCarried ? await destination.identify() : undefined;
	// The receiver's flags are nothing to the source's machine.
	const wishes = isCarried ? {withChanges: transfer.wishes.withChanges} : transfer.wishes;
	const order = {handoff, writing, to, known, wishes, open, edit, noModel};
	const {outline, isWriting} = await source.call(beginSending, order);
	if (isCarried && !destination.machine)
		await expectHandoff(project, {handoff, from: await source.identify(), wishes: transfer.wishes}, outline);
	return {task: outline.task, isWriting};
}

/** `plan` gets the transfer of that id as it is, and returns it as it is to be. A transfer that is on its way gets no second worker. */
async function setOut(
	project: Project,
	ends: Ends,
	id: string,
	plan: (earlier?: Transfer) => Transfer,
	departure: Departure,
): Promise<Started> {
	const {edit, isRepeat = false, willBeHeld = false} = departure;
	let isOwn = false;
	const transfer = await changeTransfer(project, id, earlier => {
		const planned = plan(earlier);
		if (planned.isOver || isTransferring(planned)) return {...planned, wasCut: undefined};
		isOwn = true;
		const worker = {process: thisProcess(), onlyAsks: false};
		return {
			...planned,
			worker,
			step: 'starting',
			isOpened: undefined,
			failure: undefined,
			wasCut: undefined,
			at: Date.now(),
		};
	});
	if (!transfer || !isOwn)
		return {id, task: transfer?.task ?? id, transfer: {isWriting: !transfer?.isHandedOver, isRepeat, willBeHeld}};

	const change = (patch: () => Partial<Transfer>) =>
		changeTransfer(project, id, (now = transfer) => ({...now, ...patch()}));
	const atRest = {worker: undefined, step: undefined};
	try {
		const {task, isWriting} = await begin(project, ends, transfer, departure);
		const start = () => ({worker: {process: startWorker(project, {job: 'carry', handoff: id}), onlyAsks: false}});
		await change(() => ({task, writing: undefined, ...(edit ? atRest : start())}));
		return {id, task, next: edit ? 'edit' : undefined, transfer: {isWriting, isRepeat, willBeHeld}};
	} catch (error) {
		if (!departure.isResumed && !isCut(error)) {
			removeTransfer(project, id);
			throw error;
		}
		const stop = explainStop(transfer, error);
		await change(() => ({worker: undefined, failure: toStoredFailure(stop), wasCut: true}));
		throw stop;
	}
}

/** A fork that was kept for later, as asked, is as done as one with a receipt. */
function isUnfinished({isOver, open, arrival, worker, wasCut}: Transfer): boolean {
	const isKept = !open && arrival !== undefined && worker?.onlyAsks !== false;
	return wasCut === true || !(isOver || isKept);
}

/** The same command, run again after a cut, means the fork that was cut. Nothing, if that has been put away since. */
async function repeatFork(project: Project, ends: Ends, key: string, fork: Fork): Promise<Started | undefined> {
	const transfer = listTransfers(project).find(each => each.key === key && isUnfinished(each));
	if (!transfer || getHandoff(readJournal(project), transfer.id)?.archivedAt !== undefined) return undefined;
	const departure = {isResumed: true, isRepeat: true, edit: fork.edit && !transfer.isHandedOver, noModel: fork.noModel};
	try {
		return await setOut(project, ends, transfer.id, (now = transfer) => now, departure);
	} catch (error) {
		if (errorCode(error) !== 'archived' && errorCode(error) !== 'not-found') throw error;
		removeTransfer(project, transfer.id);
		return undefined;
	}
}

async function startTransfer(origin: Origin, route: Route, ends: Ends, fork: Fork): Promise<Started> {
	const {project} = origin;
	const {source, destination, isCarried} = ends;
	const {open, edit, withChanges, noModel} = fork;
	const survey = await source.call(surveySource, {session: fork.source, isCarried, withChanges});
	const wishes = transferOptionsSchema.parse(fork);
	const writing = writingSchema.parse({
		...fork,
		source: survey.id,
		goal: await redactWords(fork.goal, 'the goal is'),
		notes: await redactWords(fork.notes, 'the notes are'),
		byAgent: isUser(whoIsCalling()) ? undefined : true,
	});
	const key = digest(JSON.stringify([route.from, route.to, writing, wishes, open]));
	const repeated = await repeatFork(project, ends, key, fork);
	if (repeated) return repeated;

	const id = newId();
	const sending = {handoff: id, from: await source.identify(), wishes, commits: survey.commits};
	const {known, willBeHeld} = isCarried ? await destination.call(surveyDestination, sending) : {};
	const transfer: Transfer = {v: 1, id, ...route, key, writing, wishes, open, receiptsBefore: 0, at: Date.now()};
	return setOut(project, ends, id, () => transfer, {edit, noModel, known, willBeHeld});
}

export async function forkAcross(origin: Origin, {from, to}: Route, fork: Fork): Promise<Started> {
	// Work that is carried always gets a worktree, and the editor is that of the source's machine.
	checkChoices({...fork, withChanges: from === to && fork.withChanges, edit: from === null && fork.edit});
	return startTransfer(origin, {from, to}, openEnds(origin, {from, to}), fork);
}

type OpenOrder = Route & {handoff: string} & TransferOptions;
type RetryOrder = {handoff: string; machine?: string; open?: boolean; noModel?: boolean; edit?: boolean};

const isGiven = ({name, agent, args = []}: OpeningOptions) =>
	name !== undefined || agent !== undefined || args.length > 0;

function goOn(
	origin: Origin,
	transfer: Transfer,
	patch: Partial<Transfer>,
	departure: Departure = {},
): Promise<Started> {
	const lost = findLostMachine(origin.project, transfer);
	if (lost) {
		const instead = transfer.from === null ? `; or run \`forkline open ${transfer.id}\` for a receiver here` : '';
		const hint = `add it again with \`forkline machine add ${lost} DESTINATION\`, then retry${instead}`;
		throw new ForklineError('not-found', `"${transfer.task ?? transfer.id}" needs ${lost}, which was removed`, hint);
	}
	const plan = (now = transfer) => ({...now, ...patch});
	return setOut(origin.project, openEnds(origin, transfer), transfer.id, plan, {...departure, isResumed: true});
}

/** The transfer that is taking a handoff to that machine already. It throws for one that is taking it to another. */
function findTransferTo(origin: Origin, id: string, {from, to}: Route): Transfer | undefined {
	const transfer = readTransfer(origin.project, id);
	const wasOpenCut = transfer?.wasCut && transfer.key === undefined;
	if (!transfer || (transfer.isOver && !wasOpenCut)) return undefined;
	if (transfer.to === to && (transfer.from === from || from === to)) return transfer;
	if (!isTransferring(transfer)) return undefined;
	const cause = `"${transfer.task ?? id}" is on its way to ${transfer.to ?? 'this machine'}`;
	throw new ForklineError('running', cause, `wait for that with \`forkline retry ${id} --wait\`, then open it again`);
}

function goesOnce(id: string, to: string | null): ForklineError {
	const cause = `it was carried to ${to ?? 'this machine'} before, and neither its document nor its code goes twice`;
	return usageError(
		cause,
		`run \`forkline open ${to === null ? id : `${to}:${id}`}\` for what is there, or fork again`,
	);
}

function addOptions({id, to, wishes, isHandedOver}: Transfer, order: TransferOptions): TransferOptions {
	const {worktree = wishes.worktree, withChanges = wishes.withChanges} = order;
	if (isHandedOver && (worktree !== wishes.worktree || withChanges !== wishes.withChanges)) throw goesOnce(id, to);
	return {...wishes, worktree, withChanges};
}

type Survey = {id: string; commits: string[]; sum: string | null};

async function askDestination(origin: Origin, {source, destination}: Ends, survey: Survey, order: OpenOrder) {
	const {id: handoff, commits, sum} = survey;
	const {worktree, withChanges} = order;
	// What the user typed on this machine for the fork goes along. Another machine's flags do not.
	const plan = source.machine ? undefined : readHandoff(origin.project, handoff).plan;
	const wishes = {args: plan?.args && revealFlags(plan.args), agent: plan?.agent, worktree, withChanges};
	const toCheck = {...wishes, name: order.name, agent: order.agent ?? wishes.agent, args: order.args};
	const from = await source.identify();
	const found = await destination.call(surveyDestination, {handoff, from, wishes: toCheck, commits});
	const {arrival, known, willBeHeld} = found;
	if (!arrival) return {wishes, known, willBeHeld, receiptsBefore: 0};
	const isChanged = sum !== null && sum !== arrival.sum;
	const isPlaced = arrival.branch !== undefined;
	if (isChanged || (isPlaced && (worktree !== undefined || withChanges))) throw goesOnce(handoff, order.to);
	return {wishes, arrival, willBeHeld, receiptsBefore: arrival.receipts.length};
}

/** For a handoff that is written. Its worker has nothing left to move or open, and soon frees it to go elsewhere. */
const isWindingUp = (transfer: Transfer | undefined) =>
	transfer && isTransferring(transfer) && !transfer.open && (transfer.from === transfer.to || transfer.isHandedOver);

export async function openAcross(origin: Origin, order: OpenOrder): Promise<Started> {
	const {from, to, handoff, name, args, agent, withChanges} = order;
	const opening = {name, args, agent};
	const ends = openEnds(origin, order);
	const {source, isCarried} = ends;
	const survey = await source.call(surveySource, {handoff, isCarried, withChanges});
	const {id} = survey;
	if (survey.sum !== null) await waitUntil(() => !isWindingUp(readTransfer(origin.project, id)), 10_000);
	const earlier = findTransferTo(origin, id, order);
	if (earlier) {
		const wishes = addOptions(earlier, order);
		return goOn(origin, earlier, {open: true, wishes, opening: isGiven(opening) ? opening : earlier.opening});
	}
	if (survey.sum === null) {
		const address = from === null ? id : `${from}:${id}`;
		throw new ForklineError('no-document', `handoff ${address} has no document`, `run \`forkline retry ${address}\``);
	}
	const staying = {wishes: {}, receiptsBefore: survey.receipts, known: undefined, willBeHeld: false};
	const {known, willBeHeld, ...state} = isCarried ? await askDestination(origin, ends, survey, order) : staying;
	const transfer: Transfer = {v: 1, id, from, to, opening, open: true, ...state, at: Date.now()};
	return setOut(origin.project, ends, id, () => transfer, {known, willBeHeld});
}

function retryTransfer(origin: Origin, transfer: Transfer, {open = true, noModel, edit}: RetryOrder): Promise<Started> {
	if (edit && transfer.arrival && transfer.from !== transfer.to) {
		const cause = `the document is on ${transfer.to ?? 'this machine'} already, and does not go twice`;
		throw usageError(cause, `edit it there, at ${transfer.arrival.path}; then retry without \`--edit\``);
	}
	return goOn(origin, transfer, {open}, {noModel, edit});
}

const noTransferError = (id: string) =>
	new ForklineError(
		'elsewhere',
		`handoff ${id} is carried between machines, and not by a command that was typed on this one`,
		`retry it where that was typed; or run \`forkline open ${id}\`, with \`--machine\` if it is to go somewhere`,
	);

/** With a `machine`, the handoff is there, and need have no transfer yet. */
export async function retryAcross(origin: Origin, order: RetryOrder): Promise<Started> {
	const {handoff, machine, open = true, noModel, edit} = order;
	function findTransfer(id: string): Transfer | undefined {
		const transfer = readTransfer(origin.project, id);
		return machine === undefined || machine === transfer?.from || machine === transfer?.to ? transfer : undefined;
	}
	const known = findTransfer(handoff);
	if (known) return retryTransfer(origin, known, order);
	if (machine === undefined) throw noTransferError(handoff);
	const ends = openEnds(origin, {from: machine, to: machine});
	const {id, isSent} = await ends.source.call(surveySource, {handoff, isCarried: false});
	const earlier = findTransfer(id);
	if (earlier) return retryTransfer(origin, earlier, order);
	if (isSent || readTransfer(origin.project, id)) throw noTransferError(`${machine}:${id}`);
	const transfer: Transfer = {
		v: 1,
		id,
		from: machine,
		to: machine,
		wishes: {},
		open,
		receiptsBefore: 0,
		at: Date.now(),
	};
	return setOut(origin.project, ends, id, () => transfer, {noModel, edit});
}
