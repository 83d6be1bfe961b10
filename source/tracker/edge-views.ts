// The parts of a view that tell of another machine.
import {nameMachine, type Receiving} from '../model/handoffs/edge.js';
import type {Handoff} from '../model/handoffs/handoff.js';
import type {Source} from '../model/sessions/facts.js';
import type {Project} from '../store/project.js';

/** A source on another machine also has that machine's name and id, and its own name. */
export type SourceView = Source & {machine?: string; machineId?: string; name?: string};

export function sourceView(project: Project, {source, origin}: Receiving): SourceView | null {
	if (source || !origin?.source) return source ?? null;
	const {id: session, name} = origin.source;
	return {session, via: 'handoff', machine: nameMachine(project, origin.machine), machineId: origin.machine.id, name};
}

export function edgeView(project: Project, {sent, origin}: Handoff) {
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
		/** What is being done to take it from one machine to another, such as "sending 3 of 12 MB to box". */
		carrying: null as string | null,
	};
}
