// A receipt may come when the command that waited for it, or the link, has gone. Whoever next looks at the project asks for it.
import {changeTrip, findLostMachine, listTrips, removeTrip, type Trip} from '../model/handoffs/trip.js';
import type {Project} from '../store/project.js';
import {isAlive} from '../system/process.js';
import {day, isWithin, minute} from '../text/time.js';

const longestKept = 14 * day;

/** For so long after a trip is over, the command that was cut off still means that trip. */
const repeatAllowance = 10 * minute;

const hasWorker = ({worker}: Trip) => worker !== undefined && isAlive(worker.process);

/** The longer a receipt has been awaited, the more seldom it is asked for. */
function isDue(trip: Trip, now: number): boolean {
	if (trip.isOver || !trip.isHandedOver || hasWorker(trip)) return false;
	const rest = Math.min(Math.max((now - trip.at) / 20, 2000), 5 * minute);
	return !isWithin(rest, trip.askedAt ?? 0, now);
}

async function askForReceipt(project: Project, id: string): Promise<void> {
	const {startWorker} = await import('../store/jobs.js');
	await changeTrip(project, id, trip => {
		if (!trip || !isDue(trip, Date.now())) return undefined;
		const process = startWorker(project, {job: 'carry', handoff: id});
		return {...trip, worker: {process, onlyAsks: true}, askedAt: Date.now()};
	});
}

/** It starts a worker for each receipt, and waits for no machine. */
export async function collectFarReceipts(project: Project): Promise<void> {
	const now = Date.now();
	for (const trip of listTrips(project)) {
		const isOld = now - trip.at > (trip.isOver ? repeatAllowance : longestKept);
		if (isOld && !hasWorker(trip)) removeTrip(project, trip.id);
		else if (isDue(trip, now) && !findLostMachine(project, trip)) await askForReceipt(project, trip.id);
	}
}
