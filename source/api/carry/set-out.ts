// Sets a transfer on its way, or on its way again: the source's machine is asked while the user waits, and a worker does the rest.
import {expectHandoff} from '../../features/carry/receive.js';
import {changeTransfer, isTransferring, removeTransfer, type Transfer} from '../../model/handoffs/transfer.js';
import type {Project} from '../../store/project.js';
import {startWorker} from '../../store/workers.js';
import {thisProcess} from '../../system/process.js';
import type {Ends} from './ends.js';
import {explainStop, isCut, toFailure} from './failure.js';

/** `next` is the step that is left to the caller, who then calls `retryAcross`. */
export type Started = {
	id: string;
	task: string;
	next: 'edit' | null;
	/** The same fork was asked for before, and it is that transfer which goes on. */
	isRepeat: boolean;
	/** Its scribe is still writing. */
	isWriting: boolean;
	/** The other machine will store it, and start nothing. */
	willBeHeld: boolean;
};

export type Departure = Partial<Pick<Started, 'isRepeat' | 'willBeHeld'>> & {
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
	const {outline, isWriting} = await source.call('beginSending', order);
	if (isCarried && !destination.far)
		await expectHandoff(project, {handoff, from: await source.identify(), wishes: transfer.wishes}, outline);
	return {task: outline.task, isWriting};
}

/** `plan` gets the transfer of that id as it is, and returns it as it is to be. A transfer that is on its way gets no second worker. */
export async function setOut(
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
		return {id, task: transfer?.task ?? id, next: null, isWriting: !transfer?.isHandedOver, isRepeat, willBeHeld};

	const change = (patch: () => Partial<Transfer>) =>
		changeTransfer(project, id, (now = transfer) => ({...now, ...patch()}));
	const atRest = {worker: undefined, step: undefined};
	try {
		const {task, isWriting} = await begin(project, ends, transfer, departure);
		const start = () => ({worker: {process: startWorker(project, {job: 'carry', handoff: id}), onlyAsks: false}});
		await change(() => ({task, writing: undefined, ...(edit ? atRest : start())}));
		return {id, task, next: edit ? 'edit' : null, isWriting, isRepeat, willBeHeld};
	} catch (error) {
		if (!departure.isResumed && !isCut(error)) {
			removeTransfer(project, id);
			throw error;
		}
		const stop = explainStop(transfer, error);
		await change(() => ({worker: undefined, failure: toFailure(stop), wasCut: true}));
		throw stop;
	}
}
