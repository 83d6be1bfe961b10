import {basename} from 'node:path';
import {describeWant, findWant, queueUp, type Want, wants} from '../../model/sessions/attention.js';
import type {SessionView} from '../../tracker/views.js';
import type {ProjectRef} from '../project/api.js';
import {isInTouch} from './machines.js';
import {type ScreenState, selectedRow} from './state.js';

/** `project` is absent for a session of the project that the screen is on. */
export type QueueEntry = {session: SessionView; want: Want; project?: ProjectRef};

type Sources = Pick<ScreenState, 'overview' | 'elsewhere'>;

let latest: (Sources & {queue: QueueEntry[]}) | undefined;

/** Every session that wants the user, in all projects, in the order in which `w` visits them. */
export function readQueue({overview, elsewhere}: Sources): QueueEntry[] {
	if (latest?.overview === overview && latest.elsewhere === elsewhere) return latest.queue;
	const own = overview.sessions.filter(findWant).map(session => ({session}));
	const others = elsewhere.flatMap(({project, sessions}) => sessions.map(session => ({session, project})));
	// A session that cannot be reached is not known to want the user.
	const all = [...own, ...others]
		.filter(({session}) => isInTouch(session))
		.sort((one, other) => (one.session.id < other.session.id ? -1 : 1));
	latest = {overview, elsewhere, queue: queueUp(all)};
	return latest.queue;
}

/** The one after the selected session, and after the last the first. */
export function findNextInQueue(state: ScreenState): QueueEntry | undefined {
	const queue = readQueue(state);
	const selected = queue.findIndex(({session}) => session.id === selectedRow(state)?.id);
	return queue[(selected + 1) % queue.length];
}

/** Such as "1 needs you" and "2 done", in the queue's order. */
export function countWants(queue: readonly QueueEntry[]): {want: Want; text: string}[] {
	return wants.flatMap(want => {
		const amount = queue.filter(each => each.want === want).length;
		const word = want === 'needs you' && amount > 1 ? 'need you' : want;
		return amount > 0 ? [{want, text: `${amount} ${word}`}] : [];
	});
}

export function describeQueueEntry({session, want, project}: QueueEntry): string {
	return describeWant(project ? `${basename(project.root)}/${session.name}` : session.name, want);
}
