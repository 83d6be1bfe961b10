// Makes one overview of a project on several machines. What belongs to another is named `<machine>:<name>`, but a handoff
// keeps its id, which is the same on both.

import type {MachineView, MaybeStale, Overview} from '../../features/overview/overview.js';
import {qualify} from '../../model/address.js';
import type {Machine} from '../../store/machines.js';
import type {HandoffView, MessageView, SessionView} from '../../tracker/views.js';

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

type Lists = Pick<Overview, 'sessions' | 'handoffs' | 'messages' | 'folders'>;

function qualifyLists(lists: Lists, machine: string, {outOfTouch}: MaybeStale): Lists {
	const mark = <Item extends object>(item: Item) => (outOfTouch ? Object.assign(item, {outOfTouch}) : item);
	return {
		sessions: lists.sessions.map(session => mark(qualifySession(session, machine))),
		handoffs: lists.handoffs.map(handoff => mark(qualifyHandoff(handoff, machine))),
		messages: lists.messages.map(message => mark(qualifyMessage(message, machine))),
		folders: qualifyKeys(machine, lists.folders),
	};
}

/** What is known of one machine. It has no overview until it has answered once. */
export type MachineState = MaybeStale & {machine: Machine; overview?: Overview};

export const whileConnecting = (machine: Machine): MachineState => ({
	machine,
	outOfTouch: {machine: machine.name, cause: null},
});

/** A state with no overview of its own takes one that was heard earlier. */
export function fillIn(state: MachineState, overview: Overview | undefined, heardAt: number | undefined): MachineState {
	if (state.overview || !state.outOfTouch || !overview) return state;
	return {...state, overview, outOfTouch: {...state.outOfTouch, heardAt}};
}

const nothing: Lists = {sessions: [], handoffs: [], messages: [], folders: {}};

// While a machine's state stays the same, so do its items, and the screen compares them at no cost.
const qualified = new WeakMap<MachineState, Lists>();

export function listRemoteItems(state: MachineState): Lists {
	const lists = qualified.get(state) ?? qualifyLists(state.overview ?? nothing, state.machine.name, state);
	qualified.set(state, lists);
	return lists;
}

export const machineView = ({machine, overview, outOfTouch}: MachineState): MachineView => ({
	name: machine.name,
	installedAgents: overview?.installedAgents ?? [],
	...(outOfTouch && {outOfTouch}),
});

/** A machine's name by its id: null for this one, and nothing for one that the project does not have. */
type FindMachine = (id: string) => string | null | undefined;

function findSource(session: SessionView, findMachine: FindMachine): SessionView {
	const {source} = session;
	if (!source?.machineId) return session;
	const machine = findMachine(source.machineId);
	// An id of an unknown machine must match no session here.
	const id = qualify(machine === undefined ? `?${source.machineId}` : machine, source.session);
	return {...session, source: {...source, session: id, machine: machine ?? source.machine}};
}

/** Oldest first, but never before its source, since the machines' clocks may differ. */
function putSourcesFirst(sessions: SessionView[]): SessionView[] {
	const waiting = new Map(sessions.map(session => [session.id, session]));
	const ordered: SessionView[] = [];
	for (const session of sessions.toSorted((one, other) => one.createdAt - other.createdAt)) {
		const line: SessionView[] = [];
		let next = waiting.get(session.id);
		while (next) {
			waiting.delete(next.id);
			line.push(next);
			next = next.source ? waiting.get(next.source.session) : undefined;
		}
		for (const each of line.reverse()) ordered.push(each);
	}
	return ordered;
}

type Copy = HandoffView & MaybeStale;

/** This machine's copy comes first. Another counts only if a copy that counts names its machine. */
function keepLinked([first, ...others]: Copy[], findMachine: FindMachine): Copy[] {
	const linked = new Set(first ? [first] : []);
	for (const {sentTo, cameFrom} of linked) {
		const named = [sentTo, cameFrom].map(end => (end ? findMachine(end.machineId) : undefined));
		for (const other of others) if (named.includes(other.machine)) linked.add(other);
	}
	return [...linked];
}

/** A handoff that has crossed has a copy at each end. The one that is shown is the one that can be acted on next. */
function joinCopies(all: Copy[], findMachine: FindMachine): HandoffView[] {
	const copies = keepLinked(all, findMachine);
	const origin = copies.find(({cameFrom}) => !cameFrom) ?? copies[0];
	if (!origin) return [];
	const destination = origin.sentTo ? findMachine(origin.sentTo.machineId) : undefined;
	const arrived = copies.find(copy => copy.machine === destination && copy.documentExists && !copy.outOfTouch);
	const own = copies.find(copy => copy.machine === null);
	const shown = arrived ?? (origin.outOfTouch ? (own ?? origin) : origin);
	const {cameFrom} = shown;
	const cameFromMachine = cameFrom ? findMachine(cameFrom.machineId) : undefined;
	const source = cameFrom?.session && cameFromMachine !== undefined ? qualify(cameFromMachine, cameFrom.session) : null;
	const receivers = copies.flatMap(copy => copy.receivers);
	const findAny = <Field extends 'carrying' | 'failure'>(field: Field) => copies.find(copy => copy[field])?.[field];
	return [
		{
			...shown,
			source: origin.source ?? source,
			usage: origin.usage,
			receivers,
			receipts: Object.assign({}, ...copies.map(copy => copy.receipts)),
			carrying: findAny('carrying') ?? null,
			failure: shown.failure ?? (receivers.length > 0 ? null : (findAny('failure') ?? null)),
		},
	];
}

function joinHandoffs(handoffs: HandoffView[], findMachine: FindMachine): HandoffView[] {
	const byId = new Map<string, HandoffView[]>();
	for (const handoff of handoffs) byId.set(handoff.id, [...(byId.get(handoff.id) ?? []), handoff]);
	return [...byId.values()]
		.flatMap(copies => (copies.length > 1 || copies[0]?.cameFrom ? joinCopies(copies, findMachine) : copies))
		.sort((one, other) => one.createdAt - other.createdAt);
}

type Own = {overview: Overview; id: string | undefined; outgoing: Overview['messages']};

/** `outgoing` has the messages that were sent from here. They count where their machine has not told of them. */
export function joinOverviews({overview, id: ownId, outgoing}: Own, states: readonly MachineState[]): Overview {
	const findMachine: FindMachine = id =>
		id === ownId ? null : states.find(({machine}) => machine.id === id)?.machine.name;
	const all = [overview, ...states.map(listRemoteItems)];
	const sessions = all.flatMap(lists => lists.sessions).map(session => findSource(session, findMachine));
	const told = all.flatMap(lists => lists.messages);
	const toldIds = new Set(told.map(({id}) => id));
	const messages = [...told, ...outgoing.filter(({id}) => !toldIds.has(id))];
	const listingFailures = states.flatMap(({machine, overview, outOfTouch}) =>
		overview?.listingFailure && !outOfTouch ? [`on ${machine.name}, ${overview.listingFailure}`] : [],
	);
	return {
		...overview,
		sessions: putSourcesFirst(sessions),
		handoffs: joinHandoffs(
			all.flatMap(lists => lists.handoffs),
			findMachine,
		),
		messages: messages.sort((one, other) => one.queuedAt - other.queuedAt),
		folders: Object.assign({}, ...all.map(lists => lists.folders)),
		listingFailure: overview.listingFailure ?? listingFailures[0] ?? null,
		machines: states.map(machineView),
	};
}
