// The sessions of one or more machines, as the nodes of one tree.
import {withSources} from '../../model/sessions/tree.js';
import {thisMachine} from '../../store/machines.js';
import type {HandoffView, SessionView} from '../../tracker/views.js';

/** `lastKnownAt` is set if its machine gave no answer. */
export type ListedSession = SessionView & {lastKnownAt?: number | null};

/** A handoff that went to another machine. `source` is the address of its source. */
export type SentEdge = NonNullable<HandoffView['sentTo']> & {source: string};

/** A project's sessions, and those of them that were asked for. */
export type ProjectListing = {root: string; all: ListedSession[]; shown: ListedSession[]; sent: () => SentEdge[]};

export const address = (machine: string | null, name: string) =>
	machine === null || machine === thisMachine ? name : `${machine}:${name}`;

type Linked = {id: string; parent?: string};

/** Two machines' clocks may differ, so times cannot put a source before its receiver. */
function putSourcesFirst<Node extends Linked>(nodes: Node[]): Node[] {
	const waiting = new Map(nodes.map(node => [node.id, node]));
	return nodes.flatMap(({id}) => {
		const chain: Node[] = [];
		for (let node = waiting.get(id); node; node = node.parent === undefined ? undefined : waiting.get(node.parent)) {
			waiting.delete(node.id);
			chain.push(node);
		}
		return chain.reverse();
	});
}

/** A node's `id` and `parent` are addresses. Its edges to sessions that are not listed are `sentTo` and `cameFrom`. */
export function treeNodes({all, shown, sent}: ProjectListing) {
	const addressesOf = (sessions: SessionView[]) => new Set(sessions.map(({machine, id}) => address(machine, id)));
	const [listed, wanted] = [addressesOf(all), addressesOf(shown)];
	const leaving = sent().filter(({machine, session}) => session === null || !listed.has(address(machine, session)));
	const nodes = all.map(session => {
		const {machine, source, hidden, createdAt} = session;
		const id = address(machine, session.id);
		const parent = source ? address(source.machine ?? machine, source.session) : undefined;
		const isSourceListed = parent === undefined || listed.has(parent);
		return {
			id,
			parent,
			createdAt,
			session,
			masked: hidden && !wanted.has(id),
			sentTo: leaving.filter(edge => edge.source === id),
			cameFrom: source?.machine && !isSourceListed ? address(source.machine, source.name ?? source.session) : undefined,
		};
	});
	const crosses = all.some(({source}) => source?.machine);
	return withSources(crosses ? putSourcesFirst(nodes) : nodes, ({id}) => wanted.has(id));
}
