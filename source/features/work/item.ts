import type {Draft, Immutable} from 'immer';
import * as z from 'zod/mini';
import type {FactOf, Stamped} from '../../store/log.js';
import {type Aspect, aspects, type Phase, phaseSchema} from './phases.js';

const fingerprintsSchema = z.record(z.enum(aspects), z.string());

/** A fingerprint of each thing that evidence can rest on. */
export type Fingerprints = Record<Aspect, string>;

export const workFacts = {
	'work.started': () => ({
		id: z.string(),
		goal: z.string(),
		ticket: z.optional(z.string()),
		branch: z.optional(z.string()),
		base: z.optional(z.string()),
		phases: z.array(phaseSchema),
	}),
	'work.advanced': () => ({
		phase: z.string(),
		evidence: z.optional(z.string()),
		/** The fingerprints when the phase was finished. */
		basis: fingerprintsSchema,
		branch: z.optional(z.string()),
		pending: z.array(z.string()),
	}),
	'work.reopened': () => ({
		phases: z.array(z.string()),
		reason: z.string(),
		branchGone: z.boolean(),
	}),
	'work.linked': () => ({pr: z.int(), checks: z.optional(z.string())}),
};

export type WorkFact = FactOf<typeof workFacts>;

export type WorkItem = Immutable<{
	id: string;
	goal: string;
	ticket?: string;
	branch?: string;
	base?: string;
	phases: Phase[];
	finished: Record<string, {at: number; evidence?: string; fingerprints: Fingerprints}>;
	pending: string[];
	pr?: number;
	/** The pull request's checks, when they were last looked at. */
	checks?: string;
	changedAt: number;
}>;

/** What an item's events fold to. It has no item until the start is read. */
export type WorkState = {readonly item?: WorkItem};

export function applyWorkFact(state: Draft<WorkState>, fact: Stamped<WorkFact>): void {
	if (fact.type === 'work.started') {
		const {type, at, ...given} = fact;
		state.item ??= {...given, finished: {}, pending: [], changedAt: at};
	}
	const {item} = state;
	if (!item) return;
	item.changedAt = fact.at;
	if (fact.type === 'work.advanced') {
		item.finished[fact.phase] = {at: fact.at, evidence: fact.evidence, fingerprints: fact.basis};
		item.branch = fact.branch;
		item.pending = fact.pending;
	} else if (fact.type === 'work.reopened') {
		for (const phase of fact.phases) delete item.finished[phase];
		if (fact.branchGone) {
			item.branch = undefined;
			item.pr = undefined;
			item.checks = undefined;
		}
	} else if (fact.type === 'work.linked') {
		item.pr = fact.pr;
		item.checks = fact.checks;
	}
}

export const done = 'DONE';

/** The first phase that is not finished. */
export const currentPhase = ({phases, finished}: WorkItem) => phases.find(({name}) => !finished[name])?.name ?? done;

/** The step that the pull request's checks leave open, if any. */
function pendingChecks(item: WorkItem): string[] {
	if (item.pr === undefined || currentPhase(item) === done) return [];
	if (item.checks === 'failed') return ['failing CI'];
	if (item.checks === 'pending' || item.checks === undefined) return ['CI'];
	return [];
}

export const pendingSteps = (item: WorkItem) => [...new Set([...item.pending, ...pendingChecks(item)])];

export type StalePhase = {phase: string; changed: Aspect[]};

/** The finished phases whose evidence no longer holds, each with what changed. */
export function stalePhases({phases, finished}: WorkItem, now: Fingerprints): StalePhase[] {
	return phases.flatMap(({name, staleOn}) => {
		const then = finished[name]?.fingerprints;
		if (!then) return [];
		const changed = staleOn.filter(aspect => then[aspect] !== now[aspect]);
		return changed.length > 0 ? [{phase: name, changed}] : [];
	});
}

/** An item as `--json`, `state.json` and the screen have it. */
export const workView = (item: WorkItem) => ({
	id: item.id,
	goal: item.goal,
	ticket: item.ticket ?? null,
	phase: currentPhase(item),
	branch: item.branch ?? null,
	base: item.base ?? null,
	pr: item.pr ?? null,
	pending: pendingSteps(item),
	phases: item.phases.map(({name}) => ({
		name,
		finishedAt: item.finished[name]?.at ?? null,
		evidence: item.finished[name]?.evidence ?? null,
	})),
});

export type WorkView = ReturnType<typeof workView>;
