// The parts of a view that tell of another machine.
import {nameMachine, type Receiving} from '../model/handoffs/edge.js';
import {firstLineDelivered, type Handoff} from '../model/handoffs/handoff.js';
import {findTripFailure, isCarrying, readTrip} from '../model/handoffs/trip.js';
import type {Source} from '../model/sessions/facts.js';
import type {Project} from '../store/project.js';

/** A source on another machine also has that machine's name and id, and its own name. */
export type SourceView = Source & {machine?: string; machineId?: string; name?: string};

export function sourceView(project: Project, {source, origin}: Receiving): SourceView | null {
	if (source || !origin?.source) return source ?? null;
	const {id: session, name} = origin.source;
	return {session, via: 'handoff', machine: nameMachine(project, origin.machine), machineId: origin.machine.id, name};
}

const findTrip = (project: Project, {id, sent, origin}: Handoff) =>
	sent || origin ? readTrip(project, id) : undefined;

/** Why a handoff has not got to the machine that it is meant for, or has no receipt there. */
export function findCarryFailure(project: Project, handoff: Handoff): string | undefined {
	const trip = findTrip(project, handoff);
	if (trip) return findTripFailure(trip)?.message;
	const {sent} = handoff;
	if (!sent || firstLineDelivered(handoff)) return undefined;
	return sent.failure ?? sent.arrival?.failure;
}

export function edgeView(project: Project, handoff: Handoff) {
	const {sent, origin} = handoff;
	const trip = findTrip(project, handoff);
	return {
		/** The machine that it was last sent to, and its receiver there once there is one. */
		sentTo: sent
			? {
					machine: nameMachine(project, sent.to),
					machineId: sent.to.id,
					session: sent.arrival?.receiver?.id ?? null,
					name: sent.arrival?.receiver?.name ?? null,
				}
			: null,
		/** The machine that it came from, and its source there. */
		cameFrom: origin
			? {
					machine: nameMachine(project, origin.machine),
					machineId: origin.machine.id,
					session: origin.source?.id ?? null,
					name: origin.source?.name ?? null,
				}
			: null,
		/** What is being done to take it from one machine to another, such as "packing on box". */
		carrying: (trip && !trip.isOver && isCarrying(trip) && trip.step) || null,
	};
}
