import {type Outgoing, readOutbox, recordOutbox, type Standing} from '../../model/messages/outbox.js';
import {readMachines} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {isAlive} from '../../system/process.js';
import type {MessageView} from '../../tracker/views.js';
import type {Output} from '../operations.js';

/** A message as its machine tells of it. */
export type ToldMessage = NonNullable<Output<'matchMessage'>>;

/** While its state is `unknown`, `to` and `toName` are the session as the sender named it. */
export type FarMessageView = Omit<ToldMessage, 'state' | 'machine'> & {
	state: MessageView['state'] | 'unknown';
	machine: string;
};

function outgoingView(message: Outgoing, machine: string): FarMessageView {
	const {id, to, text, from, writtenAt, standing, process} = message;
	const doubt = process && isAlive(process) ? `it is on its way to ${machine}` : `${machine} has not answered`;
	return {
		id,
		machine,
		to: standing?.session?.id ?? to,
		toName: standing?.session?.name ?? to,
		text,
		state: standing?.state ?? 'unknown',
		from: from.name,
		reason: standing ? standing.reason : doubt,
		hookOnly: standing?.hookOnly ?? false,
		queuedAt: writtenAt,
		settledAt: standing?.settledAt ?? null,
	};
}

/** What was sent from here, as it was last known, oldest first. This asks no machine. */
export function listOutgoing(project: Project): FarMessageView[] {
	const outbox = readOutbox(project);
	if (outbox.length === 0) return [];
	const names = new Map(readMachines(project).map(({id, name}) => [id, name]));
	return outbox.flatMap(message => {
		const machine = names.get(message.machine);
		return machine === undefined ? [] : [outgoingView(message, machine)];
	});
}

export const recordStanding = (project: Project, message: string, standing: Standing) =>
	recordOutbox(project, {type: 'outbox.heard', message, standing});

export const standingFrom = ({state, to, toName, reason, hookOnly, settledAt}: ToldMessage): Standing => ({
	state,
	session: {id: to, name: toName},
	reason,
	hookOnly,
	settledAt,
});

export const neverArrived = (reason: string): Standing => ({
	state: 'failed',
	reason,
	hookOnly: false,
	settledAt: Date.now(),
});
