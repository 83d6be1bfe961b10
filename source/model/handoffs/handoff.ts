import type {Draft, Immutable} from 'immer';
import type {Stamped} from '../../store/log.js';
import {tryStat} from '../../system/files.js';
import type {Process} from '../../system/process.js';
import type {HandoffFact, Plan, Usage} from './facts.js';

export type Handoff = Immutable<
	Omit<Extract<HandoffFact, {type: 'handoff.created'}>, 'type' | 'handoff'> & {
		id: string;
		createdAt: number;
		plan: Plan;
		receivers: string[];
		/** When each receiver's hook saw the first line. */
		receipts: Record<string, number>;
		generation?: number;
		writtenAt?: number;
		/** The process of the fork's last try, and whether it got as far as the document. */
		worker?: {process: Process; startedAt: number; wrote?: boolean};
		failure?: string;
		/** What its scribe has used, over all tries. */
		usage?: Usage;
		archivedAt?: number;
		pruned?: boolean;
	}
>;

export type Handoffs = {readonly handoffs: Readonly<Record<string, Handoff>>};

export type HandoffState = 'pending' | 'ready' | 'consumed' | 'missing';

export const getHandoff = (state: Handoffs, id: string | undefined) =>
	id === undefined ? undefined : state.handoffs[id];

/** The first fact. The tracker looks at the file's entry, never inside it. */
export function documentExists({path}: Pick<Handoff, 'path'>): boolean {
	const stat = tryStat(path);
	return stat?.isFile() === true && stat.size > 0;
}

/** The second fact. */
export const firstLineDelivered = (handoff: Handoff) => Object.keys(handoff.receipts).length > 0;

export function handoffState(exists: boolean, delivered: boolean): HandoffState {
	if (exists) return delivered ? 'consumed' : 'ready';
	return delivered ? 'missing' : 'pending';
}

export const currentState = (handoff: Handoff) => handoffState(documentExists(handoff), firstLineDelivered(handoff));

export function addReceiver(handoff: Draft<Handoff> | undefined, session: string): void {
	if (handoff && !handoff.receivers.includes(session)) handoff.receivers.push(session);
}

export const addUsage = (sum: Usage | undefined, more: Usage): Usage => ({
	input: (sum?.input ?? 0) + more.input,
	output: (sum?.output ?? 0) + more.output,
	cacheRead: (sum?.cacheRead ?? 0) + more.cacheRead,
	cacheWrite: (sum?.cacheWrite ?? 0) + more.cacheWrite,
});

export function applyHandoffFact(state: Draft<Handoffs>, fact: Stamped<HandoffFact>): void {
	if (fact.type === 'handoff.created') {
		const {type, handoff: id, at, ...given} = fact;
		state.handoffs[id] ??= {...given, id, createdAt: at, receivers: [], receipts: {}};
		return;
	}
	const handoff = state.handoffs[fact.handoff];
	if (!handoff) return;
	switch (fact.type) {
		case 'handoff.scribing':
			handoff.worker = {process: fact.worker, startedAt: fact.at};
			handoff.failure = undefined;
			break;
		case 'handoff.written':
			handoff.generation = fact.generation;
			handoff.writtenAt = fact.at;
			handoff.failure = undefined;
			if (handoff.worker) handoff.worker.wrote = true;
			break;
		case 'handoff.spent':
			handoff.usage = addUsage(handoff.usage, fact.usage);
			break;
		case 'handoff.failed':
			handoff.worker = undefined;
			handoff.failure = fact.reason;
			break;
		case 'handoff.delivered':
			addReceiver(handoff, fact.session);
			handoff.receipts[fact.session] ??= fact.at;
			handoff.worker = undefined;
			handoff.failure = undefined;
			break;
		case 'handoff.archived':
			handoff.archivedAt = fact.archived ? fact.at : undefined;
			break;
		case 'handoff.pruned':
			handoff.pruned = true;
	}
}
