import * as z from 'zod/mini';
import type {FactOf} from '../../store/log.js';
import {idSchema as id} from '../../system/ids.js';
import {processSchema} from '../../system/process.js';

const sourceSchema = z.object({session: id, via: z.enum(['handoff', 'branch', 'clear'])});

/** What selects a session's account, provider and endpoint. It holds no secret. */
export const accountSchema = z.object({
	variables: z.record(z.string(), z.string()),
	/** A short fingerprint for the name of each secret variable. It is empty if the value was never seen. */
	secrets: z.record(z.string(), z.string()),
	/** Its sign-in token, if it had one, could not be seen, and so is left to the acting shell. */
	isTokenUnseen: z.optional(z.boolean()),
	/** Only its config folder is known. All else is left to the acting shell. */
	isPartial: z.optional(z.boolean()),
});

export const addressSchema = z.union([
	z.object({host: z.literal('tmux'), socket: z.string(), pane: z.string().check(z.regex(/^%\d+$/))}),
	z.object({host: z.literal('background'), job: z.string().check(z.regex(/^\w+$/))}),
]);

const conversationSchema = z.object({
	id: z.string().check(z.regex(/^\w[\w-]*$/)),
	transcript: z.optional(z.string()),
});

/** What a user can change inside a session, and what a fork or a resume must start from. */
const settingsSchema = z.object({
	model: z.optional(z.string()),
	permissionMode: z.optional(z.string()),
	/** How hard the model thinks, in its agent's own word. */
	effort: z.optional(z.string()),
});

/** The tokens of a conversation and its subagents. The cost is there only if the agent has given it. */
export const spendingSchema = z.object({
	input: z.number(),
	output: z.number(),
	cacheRead: z.number(),
	cacheWrite: z.number(),
	costUsd: z.nullable(z.number()),
});

export const sessionFacts = {
	'session.created': () => ({
		session: id,
		name: z.string(),
		cwd: z.string(),
		args: z.array(z.string()),
		source: z.optional(sourceSchema),
		handoff: z.optional(id),
		conversation: z.optional(conversationSchema),
		/** Another agent than Claude. */
		agent: z.optional(z.string()),
		/** The start of its first prompt, redacted. */
		opening: z.optional(z.string()),
		/** The branch that a past conversation ended on. */
		branch: z.optional(z.string()),
		/** It receives its handoff in the process of its source. */
		isInPlace: z.optional(z.boolean()),
		/** Its name is a placeholder, until it has a title or a first prompt. */
		isUnnamed: z.optional(z.boolean()),
		/** The id under which another machine asked for it. */
		request: z.optional(id),
	}),
	/** Something that was seen of the conversation. What is absent stays as it was. */
	'session.observed': () => ({
		session: id,
		cwd: z.optional(z.string()),
		title: z.optional(z.string()),
		opening: z.optional(z.string()),
		conversation: z.optional(conversationSchema),
		/** A copy that its agent made is known as such only after its first turn. */
		source: z.optional(sourceSchema),
		...settingsSchema.shape,
	}),
	'session.signed-in': () => ({session: id, account: accountSchema}),
	/** Flags that limit a process which was started elsewhere. They join the session's own. */
	'session.restricted': () => ({session: id, args: z.array(z.string())}),
	'session.renamed': () => ({session: id, name: z.string()}),
	'session.hidden': () => ({session: id, hidden: z.boolean()}),
	'session.prompted': () => ({session: id}),
	/** With `isNear`, it is so near a compaction that the user should be told. */
	'session.measured': () => ({
		session: id,
		tokens: z.number(),
		window: z.optional(z.number()),
		compactsAt: z.optional(z.number()),
		isNear: z.optional(z.boolean()),
	}),
	/** How often its conversation has been compacted, and whether that shows the user's words after the last time. */
	'session.compacted': () => ({session: id, count: z.int(), isRestored: z.boolean()}),
	/** How far it has come in handing off to itself. After one that `isFinal`, it tries again only once it has compacted. */
	'session.handing-off': () => ({
		session: id,
		worker: processSchema,
		handoff: z.optional(id),
		isClearing: z.optional(z.boolean()),
		outcome: z.optional(z.string()),
		isFinal: z.optional(z.boolean()),
	}),
	'session.nudged': () => ({session: id, level: z.int()}),
	'session.clearing': () => ({session: id, handover: z.string(), worker: processSchema}),
	'session.cleared': () => ({session: id, typed: z.boolean(), outcome: z.string()}),
	'session.spent': () => ({session: id, usage: spendingSchema}),
	'session.seen': () => ({session: id, dismisses: z.optional(z.boolean())}),
	/** `line` is the end of what it said, or its error. If it `asks`, that is a question. A turn is known by the time of its prompt. */
	'turn.ended': () => ({
		session: id,
		promptedAt: z.optional(z.number()),
		endedAt: z.number(),
		line: z.optional(z.string()),
		error: z.optional(z.string()),
		asks: z.optional(z.boolean()),
		outOfQuota: z.optional(z.boolean()),
		/** When the usage limit ends, in the agent's words. */
		resets: z.optional(z.string()),
		isSeen: z.boolean(),
	}),
	/** The process went, and no hook had reported the end of its last turn. One that `isCut` was still going on. */
	'turn.left': () => ({session: id, line: z.optional(z.string()), isCut: z.boolean()}),
	'run.started': () => ({session: id, run: id, launcher: processSchema}),
	'run.placed': () => ({
		session: id,
		run: id,
		address: addressSchema,
		process: z.optional(processSchema),
		reports: z.optional(z.boolean()),
		hasPrompt: z.optional(z.boolean()),
	}),
	'run.bound': () => ({
		session: id,
		run: id,
		process: processSchema,
		conversation: conversationSchema,
		hooked: z.boolean(),
		/** With this, the session outlives damage to the record that created it. */
		cwd: z.optional(z.string()),
		address: z.optional(addressSchema),
	}),
	/** The conversation went on in another process. The process that it `left` may live on, showing the agent's own list. */
	'run.moved': () => ({
		session: id,
		run: id,
		address: z.optional(addressSchema),
		left: z.optional(processSchema),
	}),
	'run.ended': () => ({
		session: id,
		run: id,
		by: z.enum(['user', 'lost', 'failure']),
		reason: z.optional(z.string()),
	}),
};

export type SessionFact = FactOf<typeof sessionFacts>;
export type Spending = z.infer<typeof spendingSchema>;
export type Source = z.infer<typeof sourceSchema>;
export type Account = z.infer<typeof accountSchema>;
/** A background job is found only under its account, which the fold adds from the session. */
export type Address = z.infer<typeof addressSchema> & {account?: Account};
export type Conversation = z.infer<typeof conversationSchema>;
export type SessionSettings = z.infer<typeof settingsSchema>;
