import type {Draft, Immutable} from 'immer';
import * as z from 'zod/mini';
import type {FactOf, Stamped} from '../../store/log.js';
import {type Identity, identitySchema} from '../../store/machines.js';
import {tryStat} from '../../system/files.js';
import {idSchema as id} from '../../system/ids.js';
import {type Process, processSchema} from '../../system/process.js';
import {type DeliveryFailure, deliveryFailureSchema, type Sighting, sightingSchema} from '../sighting.js';
import {type Arrival, arrivalSchema, type Origin, originSchema} from './remote.js';

/** What the user asked for along with the fork. It is kept, so that a retry or a later `open` still does it. */
const planSchema = z.object({
	name: z.optional(z.string()),
	args: z.optional(z.array(z.string())),
	/** The source's run, to be stopped after the receipt. */
	stopsRun: z.optional(id),
	/** The worktree that the receiver is to work in, and the branch that the fork made for it. */
	cwd: z.optional(z.string()),
	madeBranch: z.optional(z.string()),
	/** The session whose account the receiver is to run on, if not its source's. */
	accountOf: z.optional(id),
	agent: z.optional(z.string()),
});

/** The tokens that a scribe used. `input` counts those that were neither read from the prompt cache nor written to it. */
const usageSchema = z.object({input: z.number(), output: z.number(), cacheRead: z.number(), cacheWrite: z.number()});

const fileStateSchema = z.object({path: z.string(), fingerprint: z.string(), detail: z.optional(z.string())});

/** With no `remote`, it is a file. `stamp` is a digest of what it holds. It is `unknown` from its push until the remote has been read back. */
const shareSchema = z.object({
	id,
	remote: z.optional(z.string()),
	stamp: z.string(),
	state: z.enum(['unknown', 'shared', 'removed']),
});

export type Share = z.infer<typeof shareSchema>;

export const handoffFacts = {
	'handoff.created': () => ({
		handoff: id,
		task: z.string(),
		path: z.string(),
		cwd: z.string(),
		/** Forkline wrote the document, so `prune` may delete it. */
		stored: z.boolean(),
		source: z.optional(id),
		goal: z.optional(z.string()),
		notes: z.optional(z.string()),
		/** An agent gave the goal and the notes, so they are not the user's own words. */
		byAgent: z.optional(z.boolean()),
		/** The name that the task's slug was made from, if the user or a branch gave one. */
		title: z.optional(z.string()),
		branch: z.optional(z.string()),
		/** The first handoff of those whose generations count on from one another; with none, this one. */
		lineage: z.optional(id),
		/** It was saved, not forked: it is offered at `SessionStart`, and its receipt is a `handover_get`. */
		note: z.optional(z.boolean()),
		/** It came with a commit, and is listed only while its folder is checked out. */
		isCommitted: z.optional(z.boolean()),
		plan: planSchema,
	}),
	'handoff.scribing': () => ({handoff: id, worker: processSchema}),
	'handoff.written': () => ({handoff: id, generation: z.int()}),
	/** A scribe that `isAbridged` was given Forkline's record in place of its conversation. */
	'handoff.spent': () => ({handoff: id, usage: usageSchema, isAbridged: z.optional(z.boolean())}),
	'handoff.failed': () => ({handoff: id, reason: z.string()}),
	'handoff.seen': () => ({handoff: id, session: id, place: sightingSchema}),
	'handoff.blocked': () => ({handoff: id, session: id, ...deliveryFailureSchema.shape}),
	'handoff.delivered': () => ({handoff: id, session: id}),
	/** The hook saw the first line, and the conversation cannot be read to confirm it. */
	'handoff.presumed': () => ({handoff: id, session: id}),
	/** What came of `--stop-source`. */
	'handoff.source-settled': () => ({handoff: id, outcome: z.string()}),
	/** It is meant for another machine. A `failure` is why it has not got there. */
	'handoff.sent': () => ({
		handoff: id,
		to: identitySchema,
		arrival: z.optional(arrivalSchema),
		failure: z.optional(z.string()),
	}),
	/** It comes from another machine. */
	'handoff.came': () => ({handoff: id, origin: originSchema, plan: planSchema}),
	/** The name of the branch that its work is about to get, so that a second try makes no second branch. */
	'handoff.branching': () => ({handoff: id, branch: z.string()}),
	/** Its work is in a worktree here. `largeFiles` has the states of those that the sidecar knows by their times. */
	'handoff.placed': () => ({
		handoff: id,
		cwd: z.string(),
		branch: z.string(),
		largeFiles: z.array(fileStateSchema),
	}),
	/** How one sharing of it stands. */
	'handoff.shared': () => ({handoff: id, share: shareSchema}),
	/** Someone has taken a share of it. `receipt` tells one taker from another. */
	'handoff.taken': () => ({handoff: id, receipt: z.string(), taker: z.object({name: z.string(), at: z.number()})}),
	'handoff.archived': () => ({handoff: id, archived: z.boolean()}),
	'handoff.pruned': () => ({handoff: id}),
};

export type HandoffFact = FactOf<typeof handoffFacts>;
export type Plan = z.infer<typeof planSchema>;
export type PlacedFile = z.infer<typeof fileStateSchema>;
export type Usage = z.infer<typeof usageSchema>;

export type Handoff = Immutable<
	Omit<Extract<HandoffFact, {type: 'handoff.created'}>, 'type' | 'handoff'> & {
		id: string;
		createdAt: number;
		plan: Plan;
		receivers: string[];
		/** For each receiver that got the first line, when its hook saw it. */
		receipts: Record<string, number>;
		/** The receivers whose receipt rests on their hook alone. */
		hookOnly?: string[];
		/** For each receiver with no receipt, the last time that its hook saw the first line. */
		sightings?: Record<string, Sighting & {failure?: DeliveryFailure}>;
		sourceOutcome?: string;
		generation?: number;
		writtenAt?: number;
		/** The process of the fork's last try, and whether it got as far as the document. */
		worker?: {process: Process; startedAt: number; wrote?: boolean};
		failure?: string;
		/** Its conversation did not fit the scribe's window, so the scribe was given Forkline's record of it. */
		isAbridged?: boolean;
		/** What its scribe has used, over all tries. */
		usage?: Usage;
		/** The machine that it came from. */
		origin?: Origin;
		claimedBranch?: string;
		largeFiles?: PlacedFile[];
		/** The machine that it was last sent to, and what that has said of it. */
		sent?: {to: Identity; arrival?: Arrival; failure?: string};
		/** By their ids, oldest first. `at` is when its state was recorded. */
		shares?: Record<string, Share & {at: number}>;
		takers?: Record<string, {name: string; at: number}>;
		archivedAt?: number;
		pruned?: boolean;
	}
>;

export type Handoffs = {readonly handoffs: Readonly<Record<string, Handoff>>};

type HandoffState = 'pending' | 'ready' | 'consumed' | 'missing';

export const getHandoff = (state: Handoffs, id: string | undefined) =>
	id === undefined ? undefined : state.handoffs[id];

/** The first fact. The tracker looks at the file's entry, never inside it. */
export function documentExists({path}: Pick<Handoff, 'path'>): boolean {
	const stat = tryStat(path);
	return stat?.isFile() === true && stat.size > 0;
}

/** The second fact. */
export const firstLineDelivered = (handoff: Handoff) => Object.keys(handoff.receipts).length > 0;

/** Those that are on a remote, or may be. */
export const listPushedShares = ({shares = {}}: Handoff) =>
	Object.values(shares).flatMap(({remote, ...share}) =>
		remote && share.state !== 'removed' ? {...share, remote} : [],
	);

type Receiver = {id: string; run?: {id: string}; ended?: {run: string}};

/** Why the first line did not reach a receiver's model, unless the receiver has been started again since. */
export function findDeliveryFailure(handoff: Handoff, receiver: Receiver): DeliveryFailure | undefined {
	const sighting = handoff.sightings?.[receiver.id];
	const lastRun = receiver.run?.id ?? receiver.ended?.run;
	return lastRun === sighting?.run ? sighting?.failure : undefined;
}

export function handoffState(exists: boolean, delivered: boolean): HandoffState {
	if (exists) return delivered ? 'consumed' : 'ready';
	return delivered ? 'missing' : 'pending';
}

export const currentState = (handoff: Handoff) => handoffState(documentExists(handoff), firstLineDelivered(handoff));

export function addReceiver(handoff: Draft<Handoff> | undefined, session: string): void {
	if (handoff && !handoff.receivers.includes(session)) handoff.receivers.push(session);
}

const addUsage = (sum: Usage | undefined, more: Usage): Usage => ({
	input: (sum?.input ?? 0) + more.input,
	output: (sum?.output ?? 0) + more.output,
	cacheRead: (sum?.cacheRead ?? 0) + more.cacheRead,
	cacheWrite: (sum?.cacheWrite ?? 0) + more.cacheWrite,
});

function addReceipt(handoff: Draft<Handoff>, session: string, at: number): void {
	addReceiver(handoff, session);
	handoff.receipts[session] ??= handoff.sightings?.[session]?.at ?? at;
	delete handoff.sightings?.[session];
	handoff.worker = undefined;
	handoff.failure = undefined;
}

function noteSending(handoff: Draft<Handoff>, fact: Extract<HandoffFact, {type: 'handoff.sent'}>): void {
	const {to, arrival, failure} = fact;
	const earlier = handoff.sent?.to.id === to.id ? handoff.sent.arrival : undefined;
	handoff.sent = {to, arrival: arrival ?? earlier, failure};
	for (const {session, at, hookOnly} of arrival?.receipts ?? []) {
		// Another machine cannot speak for a receiver of this one.
		if (handoff.receivers.includes(session) || handoff.receipts[session] !== undefined) continue;
		handoff.receipts[session] = at;
		if (hookOnly) handoff.hookOnly = [...(handoff.hookOnly ?? []), session];
		handoff.failure = undefined;
	}
}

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
			handoff.isAbridged = fact.isAbridged;
			break;
		case 'handoff.failed':
			handoff.worker = undefined;
			handoff.failure = fact.reason;
			break;
		case 'handoff.seen':
			if (handoff.receipts[fact.session] === undefined)
				handoff.sightings = {...handoff.sightings, [fact.session]: {...fact.place, at: fact.at}};
			break;
		case 'handoff.blocked': {
			const sighting = handoff.sightings?.[fact.session];
			if (sighting) sighting.failure = {reason: fact.reason, isKept: fact.isKept};
			break;
		}
		case 'handoff.presumed':
			if (handoff.receipts[fact.session] === undefined) handoff.hookOnly = [...(handoff.hookOnly ?? []), fact.session];
			addReceipt(handoff, fact.session, fact.at);
			break;
		case 'handoff.delivered':
			addReceipt(handoff, fact.session, fact.at);
			break;
		case 'handoff.source-settled':
			handoff.sourceOutcome ??= fact.outcome;
			break;
		case 'handoff.sent':
			noteSending(handoff, fact);
			break;
		case 'handoff.came':
			handoff.origin = fact.origin;
			handoff.plan = {...handoff.plan, ...fact.plan};
			break;
		case 'handoff.branching':
			handoff.claimedBranch = fact.branch;
			break;
		case 'handoff.placed':
			Object.assign(handoff, {cwd: fact.cwd, branch: fact.branch, largeFiles: fact.largeFiles});
			handoff.plan = {...handoff.plan, cwd: fact.cwd, madeBranch: fact.branch};
			break;
		case 'handoff.shared':
			handoff.shares = {...handoff.shares, [fact.share.id]: {...fact.share, at: fact.at}};
			break;
		case 'handoff.taken':
			handoff.takers = {...handoff.takers, [fact.receipt]: fact.taker};
			break;
		case 'handoff.archived':
			handoff.archivedAt = fact.archived ? fact.at : undefined;
			break;
		case 'handoff.pruned':
			handoff.pruned = true;
	}
}
