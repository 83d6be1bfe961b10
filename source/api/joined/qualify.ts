// In a joined project, what belongs to another machine is named `<machine>:<name>`. A handoff keeps its id, which is the same on both.
import type {HandoffView, MessageView, SessionView} from '../../tracker/views.js';
import type {Afar, Overview} from '../overview.js';

/** With no machine, it is on this one. */
export const qualify = (machine: string | null, text: string) => (machine === null ? text : `${machine}:${text}`);

export type Place = {machine: string | null; bare: string};

/** No id and no whole path of this machine has a colon before its first slash. */
export function splitMachine(text: string): Place {
	const [, machine = null, bare = text] = /^([^:/]+):(.*)$/s.exec(text) ?? [];
	return {machine, bare};
}

const qualifyKeys = <Value>(machine: string, record: Record<string, Value>) =>
	Object.fromEntries(Object.entries(record).map(([key, value]) => [qualify(machine, key), value]));

function qualifySession(session: SessionView, machine: string): SessionView {
	const {id, name, cwd, source, successor} = session;
	return {
		...session,
		machine,
		id: qualify(machine, id),
		name: qualify(machine, name),
		cwd: qualify(machine, cwd),
		// A source on a third machine is looked for when all are joined.
		source: source && !source.machineId ? {...source, session: qualify(machine, source.session)} : source,
		successor: successor && qualify(machine, successor),
	};
}

const qualifyHandoff = (handoff: HandoffView, machine: string): HandoffView => ({
	...handoff,
	machine,
	task: qualify(machine, handoff.task),
	path: qualify(machine, handoff.path),
	source: handoff.source && qualify(machine, handoff.source),
	receivers: handoff.receivers.map(id => qualify(machine, id)),
	receipts: qualifyKeys(machine, handoff.receipts),
	hookOnlyReceivers: handoff.hookOnlyReceivers.map(id => qualify(machine, id)),
});

export const qualifyMessage = (message: MessageView, machine: string): MessageView => ({
	...message,
	machine,
	id: qualify(machine, message.id),
	to: qualify(machine, message.to),
});

export type Lists = Pick<Overview, 'sessions' | 'handoffs' | 'messages' | 'folders'>;

export function qualifyLists(lists: Lists, machine: string, {outOfTouch}: Afar): Lists {
	const mark = <Item extends object>(item: Item) => (outOfTouch ? Object.assign(item, {outOfTouch}) : item);
	return {
		sessions: lists.sessions.map(session => mark(qualifySession(session, machine))),
		handoffs: lists.handoffs.map(handoff => mark(qualifyHandoff(handoff, machine))),
		messages: lists.messages.map(message => mark(qualifyMessage(message, machine))),
		folders: qualifyKeys(machine, lists.folders),
	};
}
