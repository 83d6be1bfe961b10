// The worker of a transfer. It asks each machine what it has before it acts, so it can be cut off and started again anywhere.

import {getHandoff} from '../../../model/handoffs/handoff.js';
import type {Arrival} from '../../../model/handoffs/remote.js';
import {changeTransfer, type Transfer} from '../../../model/handoffs/transfer.js';
import {readJournal} from '../../../model/journal.js';
import {openRemotes} from '../../../remote/remotes.js';
import type {Project} from '../../../store/project.js';
import {pause} from '../../../system/wait.js';
import {count} from '../../../text/template.js';
import {inMebibytes, type Manifest, measureParcel, pieceSize} from '../../carry/manifest.js';
import {refuseArchived} from '../receiver.js';
import {awaitArrival, offerParcel, openArrival, receive, surveyDestination, takePiece} from './destination.js';
import {type End, type Ends, explainStop, heldError, isCut, openEnds, receiverError, toStoredFailure} from './ends.js';
import {awaitDocument, givePiece, noteArrival, pack, surveySource} from './source.js';

/** So many pieces are on their way at once, which hides the link's delay. */
const piecesAtOnce = 4;

/** Has a parcel packed, and moves those of its bytes that have not arrived. `known` are commits that need not go. */
async function sendParcel(
	{source, destination}: Ends,
	{id: handoff, wishes}: Transfer,
	known: string[],
	begin: (step: string) => Promise<void>,
): Promise<Manifest> {
	await begin(`packing on ${source.name}`);
	const manifest = await source.call(pack, {handoff, known, withChanges: wishes.withChanges});
	const size = measureParcel(manifest.files);
	const start = await destination.call(offerParcel, {handoff, manifest});

	async function read(offset: number) {
		const piece = {handoff, sum: manifest.sum, offset};
		return {...piece, data: await source.call(givePiece, piece)};
	}

	for (let done = start; done < size; done += piecesAtOnce * pieceSize) {
		await begin(`sending to ${destination.name}, ${inMebibytes(done)} of ${inMebibytes(size)} MiB`);
		const offsets = Array.from({length: piecesAtOnce}, (_, index) => done + index * pieceSize);
		const pieces = await Promise.all(offsets.filter(offset => offset < size).map(read));
		await Promise.all(pieces.map(piece => destination.call(takePiece, piece)));
	}
	return manifest;
}

/** After so many seconds, the receipt is left to whoever next looks at the project. */
const longestWait = 600;

export async function waitForDocument(source: End, handoff: string, say: (step: string) => unknown): Promise<void> {
	for (;;) {
		const {exists, characters} = await source.call(awaitDocument, {handoff});
		if (exists) return;
		await say(`writing on ${source.name}, ${count(characters, 'character')}`);
		await pause(100);
	}
}

const isOwn = ({worker}: Transfer) => worker?.process.pid === process.pid;

class Carrier {
	private noted = '';

	constructor(
		private readonly project: Project,
		private transfer: Transfer,
		private readonly ends: Ends,
	) {}

	/** A worker whose place a retry has taken changes nothing. */
	private async change(patch: Partial<Transfer>, isStillRight = (_now: Transfer) => true): Promise<void> {
		const apply = (now?: Transfer) => (now && isOwn(now) && isStillRight(now) ? {...now, ...patch} : undefined);
		this.transfer = (await changeTransfer(this.project, this.transfer.id, apply)) ?? this.transfer;
	}

	/** Archiving ends a fork that is on its way. */
	private begin(step: string, patch?: Partial<Transfer>): Promise<void> {
		const handoff = getHandoff(readJournal(this.project), this.transfer.id);
		if (handoff && this.ends.isCarried) refuseArchived(handoff);
		return this.change({step, ...patch});
	}

	private async handOver(): Promise<void> {
		const {source, destination} = this.ends;
		const {id: handoff, wishes, arrival} = this.transfer;
		const sending = {handoff, from: await source.identify(), wishes};
		let known: string[] | undefined;
		if (!arrival) {
			const {commits} = await source.call(surveySource, {handoff, isCarried: true});
			const survey = await destination.call(surveyDestination, {
				...sending,
				commits,
				wishes: {agent: wishes.agent},
			});
			known = survey.arrival ? undefined : survey.known;
		}
		const manifest = known && (await sendParcel(this.ends, this.transfer, known, step => this.begin(step)));
		await this.begin(`checking on ${destination.name}`, {isHandedOver: true});
		await this.note(await destination.call(receive, {...sending, manifest}));
	}

	/** Tells the source's machine what has changed. Returns whether the transfer is over. */
	private async note(arrival: Arrival): Promise<boolean> {
		const {source, destination, isCarried} = this.ends;
		const describe = (each?: Arrival) => JSON.stringify({...each, receipts: each?.receipts.length});
		const isOver = arrival.receipts.length > this.transfer.receiptsBefore;
		const isToldAlready =
			!isOver && describe(arrival) === describe(this.transfer.arrival) && this.transfer.worker?.onlyAsks;
		if (describe(arrival) === this.noted || isToldAlready) return isOver;
		if (isCarried)
			await source.call(noteArrival, {handoff: this.transfer.id, to: await destination.identify(), arrival});
		this.noted = describe(arrival);
		await this.change(isOver ? {arrival, isOver, at: Date.now()} : {arrival});
		return isOver;
	}

	private async awaitReceipt(): Promise<void> {
		const {destination} = this.ends;
		const began = process.uptime();
		await this.change({step: `waiting for the new session on ${destination.name}`, isOpened: true});
		while (process.uptime() - began < longestWait) {
			const arrival = await destination.call(awaitArrival, {handoff: this.transfer.id});
			if (!arrival || (await this.note(arrival))) return;
			if (arrival.failure) throw receiverError(this.transfer, destination.name, arrival.failure);
			await pause(Math.min((process.uptime() - began) * 50, 3000));
		}
	}

	private async openAndLeave(): Promise<void> {
		const {destination} = this.ends;
		await this.begin(`opening on ${destination.name}`);
		const {id: handoff, receiptsBefore, open} = this.transfer;
		const opening = open ? (this.transfer.opening ?? {}) : undefined;
		const arrival = await destination.call(openArrival, {handoff, opening, receiptsBefore});
		if (!(await this.note(arrival))) {
			if (arrival.isHeld) throw heldError(handoff, destination.name);
			if (open) await this.awaitReceipt();
		}
		// An `open` or a retry that finds this worker alive leaves the opening to it, up to the moment that it goes.
		const isAskedAgain = (now: Transfer) => isOwn(now) && now.open && !open;
		await this.change({step: undefined, worker: undefined}, now => !isAskedAgain(now));
		if (isAskedAgain(this.transfer)) await this.openAndLeave();
	}

	private async carry(): Promise<void> {
		await waitForDocument(this.ends.source, this.transfer.id, step => this.begin(step));
		if (this.ends.isCarried) await this.handOver();
		await this.openAndLeave();
	}

	/** It starts nothing. A machine that is out of reach is asked again another time. */
	private async askForReceipt(): Promise<void> {
		const {destination} = this.ends;
		const arrival = await destination.call(awaitArrival, {handoff: this.transfer.id});
		if (!arrival) return;
		await this.note(arrival);
		if (!arrival.receiver) return;
		const failure = arrival.failure && receiverError(this.transfer, destination.name, arrival.failure);
		await this.change({step: undefined, failure: failure ? toStoredFailure(failure) : undefined});
	}

	private async fail(error: unknown): Promise<void> {
		const {source, destination, isCarried} = this.ends;
		const failure = toStoredFailure(explainStop(this.transfer, error));
		// The source's own tree says why too, if it can be reached.
		if (isCarried && source.machine && !(isCut(error) && !destination.machine)) {
			const note = {handoff: this.transfer.id, failure: failure.message.slice(0, 4000)};
			await this.tellSource(note).catch(() => undefined);
		}
		await this.change({failure, wasCut: true, worker: undefined});
	}

	private async tellSource(note: {handoff: string; failure: string}): Promise<void> {
		const {source, destination} = this.ends;
		const to = destination.machine
			? {id: destination.machine.id, label: destination.name}
			: await destination.identify();
		await source.call(noteArrival, {...note, to});
	}

	async run(): Promise<void> {
		if (this.transfer.worker?.onlyAsks) return this.askForReceipt().catch(() => undefined);
		await this.carry().catch(error => this.fail(error));
	}
}

export async function runCarrier(project: Project, id: string): Promise<void> {
	// Taking the lock waits for the transfer to name this process. If it does not, its starter was killed first.
	const transfer = await changeTransfer(project, id, () => undefined);
	if (!transfer || !isOwn(transfer)) return;
	const remotes = openRemotes('shell');
	const ends = openEnds({project, folder: project.root, caller: {via: 'shell'}, remotes}, transfer);
	await new Carrier(project, transfer, ends).run().finally(remotes.close);
}
