// The parts of every schema for what another machine sends. Each is bounded, and safe to show once it is checked.
// A plain `z.string()` serves only in what is printed by a command, which makes all text safe.

import * as z from 'zod/mini';
import {Hint, type Part} from '../hints.js';
import {statuses} from '../model/sessions/status.js';
import type {SchemaFor} from '../operation.js';
import {idSchema} from '../system/ids.js';
import {printable, printableInColour, reveal} from '../text/printable.js';
import {minute} from '../text/time.js';
import type {HandoffView, MessageView, SessionView} from '../tracker/views.js';

/** The machine whose answer is checked, and how remote its clock is ahead of this one. */
export type Sender = {name: string; skew: number};

/** zod hands no context to a transform. A check never waits, so it can be kept here. */
let sender: Sender = {name: '', skew: 0};

export function checkRemote<Value>(schema: z.ZodMiniType<Value>, value: unknown, from: Sender) {
	sender = from;
	return schema.safeParse(value);
}

const longestLine = 8000;

const clip = (value: string, longest: number) => (value.length > longest ? `${value.slice(0, longest)}…` : value);

const changed = (change: (value: string) => string) => z.pipe(z.string(), z.transform(change));

/** A name, a path or a sentence. One that is too long is cut, so that it cannot cost the whole answer. */
export const line = changed(value => printable(clip(value, longestLine)));

/** All controls but tabs and the ends of lines. */
const controls = /(?![\t\n]|\r\n|\r$)[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Text of many lines, such as a document. */
export const text = changed(value => value.replace(controls, '�'));

/** A row of a session's screen, which keeps its colours. */
export const screenRow = changed(value => printableInColour(value.slice(0, longestLine)));

/** Text that is not made safe. Whoever asks for it must do that, or never show it. */
export const raw = (longest: number) => z.string().check(z.maxLength(longest));

export const id = idSchema;

export const flag = z.boolean();
export const amount = z.number().check(z.minimum(0), z.maximum(Number.MAX_SAFE_INTEGER));

/** A remote time, by this machine's clock. Zero stands for a time that is not known. */
export const time = z.pipe(
	z.number(),
	z.transform(at => (at <= 0 ? 0 : Math.min(Math.max(0, at - sender.skew), Date.now() + minute))),
);

/** The length is checked first, so that a huge list costs nothing. */
export const list = <Item extends z.ZodMiniType>(item: Item, most = 10_000) =>
	z.pipe(
		z.custom<z.input<Item>[]>(value => Array.isArray(value) && value.length <= most),
		z.array(item),
	);

export const table = <Value extends z.ZodMiniType>(key: z.ZodMiniType<string, string>, value: Value, most = 10_000) =>
	z.pipe(
		z.custom<unknown>(given => Object.keys(given ?? {}).length <= most),
		z.record(key, value) as z.ZodMiniType<Record<string, z.output<Value>>>,
	);

/** A field that may be null. A side that does not have the field yet sends none. */
export const orNull = <Value extends z.ZodMiniType>(value: Value) => z._default(z.nullable(value), null);

/** A list of which a newer side may have more kinds. Those are left out. */
export const knownOf = <const Word extends string>(words: readonly Word[]) =>
	z.pipe(
		list(z.string(), 100),
		z.transform(given => words.filter(word => given.includes(word))),
	);

/** A schema that is missing a field of the type, or does not fit it, is a compile error. */
export const schemaOf =
	<Value>() =>
	<Schema extends z.ZodMiniType>(schema: Schema & SchemaFor<Value, Schema>): Schema =>
		schema;

const sentence = z.optional(line);

const stepSchema = z.object({
	operation: z.string().check(z.regex(/^[a-z]+( [a-z]+)?$/)),
	input: table(z.string().check(z.regex(/^[-<]{0,2}[\w-]{1,40}>?$/)), z.union([line, flag]), 20),
	inShell: sentence,
	onScreen: sentence,
});

/** As it was worded there, a hint's command would do something else on this machine. */
const hintParts = z.pipe(
	z.union([line, list(z.union([line, stepSchema]), 100)]),
	z.transform((parts): readonly Part[] => new Hint([parts].flat()).on(sender.name).parts),
);

/** A hint in a result, where it is text. */
export const hintText = z.pipe(
	hintParts,
	z.transform(parts => String(new Hint(parts))),
);

export const failure = z.object({
	code: z.string().check(z.regex(/^[a-z][a-z-]{0,39}$/)),
	message: z.pipe(
		text,
		z.transform(message => message.slice(0, 20_000)),
	),
	hint: hintParts,
});

/** What a call tells while it runs. */
export function events(most: number, piece: z.ZodMiniType = z.never()) {
	const kinds = [z.object({remark: hintParts}), z.object({progress: line, heading: sentence}), z.object({piece})];
	return list(z.union(kinds), most);
}

/** The user approves what is shown, so nothing is cut, and a control character is named and not replaced. */
export const asked = z.pipe(
	z.string(),
	z.transform(value => value.replace(/(?![\t\n])[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, reveal)),
);

const question = z.object({
	question: asked,
	header: asked,
	multiSelect: flag,
	options: list(z.object({label: asked, description: asked, preview: z.optional(asked)}), 100),
});

export const request = z.object({id, tool: line, summary: line, questions: orNull(list(question, 100))});

// The views. A field that is added to one needs a default, such as `orNull` gives, since an older side does not send it.

const tokens = {input: amount, output: amount, cacheRead: amount, cacheWrite: amount};

/** What another machine lists is on that machine, whatever it says. */
export const machine = z.pipe(
	z.optional(z.unknown()),
	z.transform((): string | null => sender.name),
);

const source = z.object({
	session: id,
	via: z.enum(['handoff', 'branch', 'clear']),
	machine: z.optional(line),
	machineId: z.optional(id),
	name: z.optional(line),
});

export const session = z.lazy(() =>
	schemaOf<SessionView>()(
		z.object({
			id,
			name: line,
			machine,
			cwd: line,
			pid: orNull(amount),
			claudeSessionId: orNull(line),
			source: orNull(source),
			status: z.enum(statuses),
			waitingFor: orNull(line),
			error: orNull(text),
			outOfQuota: flag,
			resets: orNull(line),
			asks: orNull(line),
			unread: flag,
			activity: orNull(line),
			interrupted: flag,
			usage: orNull(z.object({...tokens, costUsd: orNull(amount)})),
			request: orNull(request),
			background: list(z.object({type: line, description: line})),
			model: orNull(line),
			permissionMode: orNull(line),
			host: z.catch(z.nullable(z.enum(['tmux', 'background'])), null),
			computer: orNull(line),
			agent: line,
			account: orNull(line),
			agentLacks: knownOf(['status', 'messages', 'resume', 'transcript', 'scribe']),
			takesMessages: flag,
			takesLines: z._default(flag, false),
			cutOff: flag,
			opening: orNull(line),
			branch: orNull(line),
			handoff: orNull(id),
			successor: orNull(id),
			claudeArgs: list(text),
			context: orNull(z.object({tokens: amount, window: z.optional(amount), compactsAt: z.optional(amount)})),
			nearlyFull: flag,
			compactions: orNull(amount),
			restored: flag,
			selfHandoff: orNull(line),
			autoclear: orNull(line),
			hidden: flag,
			failure: orNull(text),
			createdAt: time,
			changedAt: time,
		}),
	),
);

const remoteEnd = z.object({machine: line, machineId: id, session: orNull(id), name: orNull(line)});

export const handoff = z.lazy(() =>
	schemaOf<HandoffView>()(
		z.object({
			id,
			task: line,
			machine,
			sentTo: orNull(remoteEnd),
			cameFrom: orNull(remoteEnd),
			carrying: orNull(line),
			shared: orNull(z.object({id, remote: line, confirmed: flag})),
			sharedBy: orNull(line),
			takenBy: z._default(list(z.object({name: line, at: time})), []),
			path: line,
			source: orNull(id),
			previous: orNull(id),
			conversation: orNull(line),
			usage: orNull(z.object(tokens)),
			receivers: list(id),
			documentExists: flag,
			firstLineDelivered: flag,
			state: z.enum(['pending', 'missing', 'ready', 'consumed']),
			archived: flag,
			note: flag,
			goal: orNull(text),
			generation: orNull(amount),
			receipts: table(id, time),
			hookOnlyReceivers: list(id),
			hookOnly: flag,
			sourceStop: orNull(line),
			unconfirmed: flag,
			scribe: orNull(z.object({startedAt: time, characters: amount, retrying: orNull(line)})),
			abridged: z._default(flag, false),
			failure: orNull(text),
			createdAt: time,
		}),
	),
);

export const message = z.lazy(() =>
	schemaOf<MessageView>()(
		z.object({
			id,
			machine,
			to: id,
			text,
			state: z.enum(['queued', 'delivered', 'failed']),
			from: line,
			asUser: z._default(flag, false),
			paused: z._default(flag, false),
			reason: orNull(line),
			hookOnly: flag,
			queuedAt: time,
			settledAt: orNull(time),
		}),
	),
);
