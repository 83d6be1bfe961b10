import * as z from 'zod/mini';
import type {Stamped} from '../../store/log.js';
import {type Aspect, aspects, type Phase, phaseSchema} from './phases.js';

const basisSchema = z.record(z.enum(aspects), z.string());

/** A fingerprint of each thing that evidence can rest on. */
export type Fingerprints = Record<Aspect, string>;

export const workFacts = [
	z.object({
		type: z.literal('work.started'),
		id: z.string(),
		goal: z.string(),
		ticket: z.optional(z.string()),
		branch: z.optional(z.string()),
		base: z.optional(z.string()),
		phases: z.array(phaseSchema),
	}),
	z.object({
		type: z.literal('work.advanced'),
		phase: z.string(),
		evidence: z.optional(z.string()),
		basis: basisSchema,
		branch: z.optional(z.string()),
		pending: z.array(z.string()),
	}),
	z.object({
		type: z.literal('work.reopened'),
		phases: z.array(z.string()),
		reason: z.string(),
		branchGone: z.boolean(),
	}),
	z.object({type: z.literal('work.linked'), pr: z.int(), checks: z.optional(z.string())}),
] as const;

export type WorkFact = z.infer<(typeof workFacts)[number]>;

export type WorkItem = {
	id: string;
	goal: string;
	ticket?: string;
	branch?: string;
	base?: string;
	phases: Phase[];
	finished: Record<string, {at: number; evidence?: string; basis: Fingerprints}>;
	pending: string[];
	pr?: number;
	/** The pull request's checks, when they were last looked at. */
	checks?: string;
	changedAt: number;
};

export function applyWorkFact(state: {item?: WorkItem}, fact: Stamped<WorkFact>): void {
	if (fact.type === 'work.started') {
		const {type, at, ...given} = fact;
		state.item ??= {...given, finished: {}, pending: [], changedAt: at};
	}
	const {item} = state;
	if (!item) return;
	item.changedAt = fact.at;
	if (fact.type === 'work.advanced') {
		item.finished[fact.phase] = {at: fact.at, evidence: fact.evidence, basis: fact.basis};
		Object.assign(item, {branch: fact.branch, pending: fact.pending});
	} else if (fact.type === 'work.reopened') {
		for (const phase of fact.phases) delete item.finished[phase];
		if (fact.branchGone) Object.assign(item, {branch: undefined, pr: undefined, checks: undefined});
	} else if (fact.type === 'work.linked') {
		Object.assign(item, {pr: fact.pr, checks: fact.checks});
	}
}

export const done = 'DONE';

/** The first phase that is not finished. */
export const currentPhase = ({phases, finished}: WorkItem) => phases.find(({name}) => !finished[name])?.name ?? done;

export function pendingSteps(item: WorkItem): string[] {
	const watching = item.pr !== undefined && currentPhase(item) !== done;
	const checks = !watching
		? []
		: item.checks === 'failed'
			? ['failing CI']
			: (item.checks ?? 'pending') === 'pending'
				? ['CI']
				: [];
	return [...new Set([...item.pending, ...checks])];
}

/** The finished phases whose evidence no longer holds, each with what changed. */
export function stalePhases({phases, finished}: WorkItem, now: Fingerprints): {phase: string; changed: Aspect[]}[] {
	return phases
		.map(({name, staleOn}) => ({
			phase: name,
			changed: staleOn.filter(aspect => finished[name] && finished[name].basis[aspect] !== now[aspect]),
		}))
		.filter(({changed}) => changed.length > 0);
}

export const summaryLine = (item: WorkItem) =>
	`Work item: ${item.id} · Phase: ${currentPhase(item)} · Branch: ${item.branch ?? 'none'} · PR: ${item.pr ? `#${item.pr}` : 'none'} · Pending: ${pendingSteps(item).join(', ') || 'none'}`;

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

/** The ticket that a goal is or starts with: `4821`, `#4821 …`, `SHOP-12 …`, or an issue's URL. */
export function parseTicket(goal: string): string | undefined {
	const [, ...found] =
		/^#?(\d+)(?:$|:)|^#(\d+)\s|^([A-Z][A-Z0-9]+-\d+)(?:$|[:\s])|^https?:\S+\/issues\/(\d+)/.exec(goal.trim()) ?? [];
	return found.find(Boolean);
}
