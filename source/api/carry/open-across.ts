// An open or a retry of a handoff that is on another machine, or is meant for one.

import {ForklineError, usageError} from '../../errors.js';
import {readHandoff} from '../../model/find.js';
import {
	findLostMachine,
	isTransferring,
	type OpeningOptions,
	readTransfer,
	type Transfer,
	type TransferOptions,
} from '../../model/handoffs/transfer.js';
import {revealFlags} from '../../store/hidden-flags.js';
import type {Place} from '../operations/operation.js';
import {type Ends, type Route, withEnds} from './ends.js';
import {type Departure, type Started, setOut} from './set-out.js';

export type OpenOrder = Route & {handoff: string} & TransferOptions;
export type RetryOrder = {handoff: string; machine?: string; open?: boolean; noModel?: boolean; edit?: boolean};

const isGiven = ({name, agent, args = []}: OpeningOptions) =>
	name !== undefined || agent !== undefined || args.length > 0;

function goOn(place: Place, transfer: Transfer, patch: Partial<Transfer>, departure: Departure = {}): Promise<Started> {
	const lost = findLostMachine(place.project, transfer);
	if (lost) {
		const instead = transfer.from === null ? `; or run \`forkline open ${transfer.id}\` for a receiver here` : '';
		const hint = `add it again with \`forkline machine add ${lost} DESTINATION\`, then retry${instead}`;
		throw new ForklineError('not-found', `"${transfer.task ?? transfer.id}" needs ${lost}, which was removed`, hint);
	}
	const plan = (now = transfer) => ({...now, ...patch});
	return withEnds(place, transfer, ends =>
		setOut(place.project, ends, transfer.id, plan, {...departure, isResumed: true}),
	);
}

/** The transfer that is taking a handoff to that machine already. It throws for one that is taking it to another. */
function findTripTo(place: Place, id: string, {from, to}: Route): Transfer | undefined {
	const transfer = readTransfer(place.project, id);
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

function addWishes({id, to, wishes, isHandedOver}: Transfer, order: TransferOptions): TransferOptions {
	const {worktree = wishes.worktree, withChanges = wishes.withChanges} = order;
	if (isHandedOver && (worktree !== wishes.worktree || withChanges !== wishes.withChanges)) throw goesOnce(id, to);
	return {...wishes, worktree, withChanges};
}

type Survey = {id: string; landmarks: string[]; sum: string | null};

async function askDestination(place: Place, {source, destination}: Ends, survey: Survey, order: OpenOrder) {
	const {id: handoff, landmarks, sum} = survey;
	const {worktree, withChanges} = order;
	// What the user typed on this machine for the fork goes along. Another machine's flags do not.
	const plan = source.far ? undefined : readHandoff(place.project, handoff).plan;
	const wishes = {args: plan?.args && revealFlags(plan.args), agent: plan?.agent, worktree, withChanges};
	const toCheck = {...wishes, name: order.name, agent: order.agent ?? wishes.agent, args: order.args};
	const from = await source.identify();
	const found = await destination.call('surveyDestination', {handoff, from, wishes: toCheck, landmarks});
	const {arrival, known, willBeHeld} = found;
	if (!arrival) return {wishes, known, willBeHeld, receiptsBefore: 0};
	const isChanged = sum !== null && sum !== arrival.sum;
	const isPlaced = arrival.branch !== undefined;
	if (isChanged || (isPlaced && (worktree !== undefined || withChanges))) throw goesOnce(handoff, order.to);
	return {wishes, arrival, willBeHeld, receiptsBefore: arrival.receipts.length};
}

export function openAcross(place: Place, order: OpenOrder): Promise<Started> {
	const {from, to, handoff, name, args, agent, withChanges} = order;
	const opening = {name, args, agent};
	return withEnds(place, order, async ends => {
		const {source, isCarried} = ends;
		const survey = await source.call('surveySource', {handoff, isCarried, withChanges});
		const {id} = survey;
		const earlier = findTripTo(place, id, order);
		if (earlier) {
			const wishes = addWishes(earlier, order);
			return goOn(place, earlier, {open: true, wishes, opening: isGiven(opening) ? opening : earlier.opening});
		}
		if (survey.sum === null) {
			const address = from === null ? id : `${from}:${id}`;
			throw new ForklineError('no-document', `handoff ${address} has no document`, `run \`forkline retry ${address}\``);
		}
		const staying = {wishes: {}, receiptsBefore: survey.receipts, known: undefined, willBeHeld: false};
		const {known, willBeHeld, ...state} = isCarried ? await askDestination(place, ends, survey, order) : staying;
		const transfer: Transfer = {v: 1, id, from, to, opening, open: true, ...state, at: Date.now()};
		return setOut(place.project, ends, id, () => transfer, {known, willBeHeld});
	});
}

function retryTrip(place: Place, transfer: Transfer, {open = true, noModel, edit}: RetryOrder): Promise<Started> {
	if (edit && transfer.arrival && transfer.from !== transfer.to) {
		const cause = `the document is on ${transfer.to ?? 'this machine'} already, and does not go twice`;
		throw usageError(cause, `edit it there, at ${transfer.arrival.path}; then retry without \`--edit\``);
	}
	return goOn(place, transfer, {open}, {noModel, edit});
}

export const noTripError = (id: string) =>
	new ForklineError(
		'elsewhere',
		`handoff ${id} is carried between machines, and not by a command that was typed on this one`,
		`retry it where that was typed; or run \`forkline open ${id}\`, with \`--machine\` if it is to go somewhere`,
	);

/** With a `machine`, the handoff is there, and need have no transfer yet. */
export async function retryAcross(place: Place, order: RetryOrder): Promise<Started> {
	const {handoff, machine, open = true, noModel, edit} = order;
	function findTrip(id: string): Transfer | undefined {
		const transfer = readTransfer(place.project, id);
		return machine === undefined || machine === transfer?.from || machine === transfer?.to ? transfer : undefined;
	}
	const known = findTrip(handoff);
	if (known) return retryTrip(place, known, order);
	if (machine === undefined) throw noTripError(handoff);
	return withEnds(place, {from: machine, to: machine}, async ends => {
		const {id, isSent} = await ends.source.call('surveySource', {handoff, isCarried: false});
		const earlier = findTrip(id);
		if (earlier) return retryTrip(place, earlier, order);
		if (isSent || readTransfer(place.project, id)) throw noTripError(`${machine}:${id}`);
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
		return setOut(place.project, ends, id, () => transfer, {noModel, edit});
	});
}
