import * as z from 'zod/mini';
import type {FactOf} from '../../store/facts.js';
import {identitySchema} from '../../store/machines.js';
import {idSchema as id} from '../../system/ids.js';
import {processSchema} from '../../system/process.js';
import {setbackSchema, sightingSchema} from '../sighting.js';
import {arrivalSchema, originSchema} from './edge.js';

/** What the user asked for along with the fork. It is kept, so that a retry or a later `open` still does it. */
const planSchema = z.object({
	name: z.optional(z.string()),
	args: z.optional(z.array(z.string())),
	/** The source's run, to be stopped after the receipt. */
	stopsRun: z.optional(id),
	/** The worktree that the receiver is to work in, and the branch that the fork made for it. */
	cwd: z.optional(z.string()),
	madeBranch: z.optional(z.string()),
	agent: z.optional(z.string()),
});

/** The tokens that a scribe used. `input` counts those that were neither read from the prompt cache nor written to it. */
const usageSchema = z.object({input: z.number(), output: z.number(), cacheRead: z.number(), cacheWrite: z.number()});

const fileStateSchema = z.object({path: z.string(), fingerprint: z.string(), detail: z.optional(z.string())});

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
		plan: planSchema,
	}),
	'handoff.scribing': () => ({handoff: id, worker: processSchema}),
	'handoff.written': () => ({handoff: id, generation: z.int()}),
	/** A scribe that `isAbridged` was given Forkline's record in place of its conversation. */
	'handoff.spent': () => ({handoff: id, usage: usageSchema, isAbridged: z.optional(z.boolean())}),
	'handoff.failed': () => ({handoff: id, reason: z.string()}),
	'handoff.seen': () => ({handoff: id, session: id, place: sightingSchema}),
	'handoff.blocked': () => ({handoff: id, session: id, ...setbackSchema.shape}),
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
	'handoff.archived': () => ({handoff: id, archived: z.boolean()}),
	'handoff.pruned': () => ({handoff: id}),
};

export type HandoffFact = FactOf<typeof handoffFacts>;
export type Plan = z.infer<typeof planSchema>;
export type PlacedFile = z.infer<typeof fileStateSchema>;
export type Usage = z.infer<typeof usageSchema>;
