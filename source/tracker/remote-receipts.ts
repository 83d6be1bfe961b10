// A receipt may come when the command that waited for it, or the link, has gone. Whoever next looks at the project asks for it.

import {
	changeTransfer,
	findLostMachine,
	listTransfers,
	removeTransfer,
	type Transfer,
} from '../model/handoffs/transfer.js';
import type {Project} from '../store/project.js';
import {startWorker} from '../store/workers.js';
import {isAlive} from '../system/process.js';
import {day, isWithin, minute} from '../text/time.js';

const longestKept = 14 * day;

/** For so long after a transfer is over, the command that was cut off still means that transfer. */
const repeatAllowance = 10 * minute;

const hasWorker = ({worker}: Transfer) => worker !== undefined && isAlive(worker.process);

/** The longer a receipt has been awaited, the more seldom it is asked for. */
function isDue(transfer: Transfer, now: number): boolean {
	if (transfer.isOver || !transfer.isHandedOver || hasWorker(transfer)) return false;
	const rest = Math.min(Math.max((now - transfer.at) / 20, 2000), 5 * minute);
	return !isWithin(rest, transfer.askedAt ?? 0, now);
}

async function askForReceipt(project: Project, id: string): Promise<void> {
	await changeTransfer(project, id, transfer => {
		if (!transfer || !isDue(transfer, Date.now())) return undefined;
		const process = startWorker(project, {job: 'carry', handoff: id});
		return {...transfer, worker: {process, onlyAsks: true}, askedAt: Date.now()};
	});
}

/** It starts a worker for each receipt, and waits for no machine. */
export async function collectRemoteReceipts(project: Project): Promise<void> {
	const now = Date.now();
	for (const transfer of listTransfers(project)) {
		const isOld = now - transfer.at > (transfer.isOver ? repeatAllowance : longestKept);
		if (isOld && !hasWorker(transfer)) removeTransfer(project, transfer.id);
		else if (isDue(transfer, now) && !findLostMachine(project, transfer)) await askForReceipt(project, transfer.id);
	}
}
