// A field that is added here needs a default, such as `orNull` gives, since an older side does not send it.
import * as z from 'zod/mini';
import {statuses} from '../../../model/sessions/status.js';
import type {HandoffView, MessageView, SessionView} from '../../../tracker/views.js';
import {amount, flag, id, knownOf, line, list, orNull, schemaOf, table, text, time} from './fields.js';
import {requestView} from './requests.js';

const tokens = {input: amount, output: amount, cacheRead: amount, cacheWrite: amount};

/** Only whoever lists a far object may say which machine it is on. */
const machine = z.pipe(
	z.optional(z.unknown()),
	z.transform((): string | null => null),
);

const source = z.object({
	session: id,
	via: z.enum(['handoff', 'branch', 'clear']),
	machine: z.optional(line),
	machineId: z.optional(id),
	name: z.optional(line),
});

export const sessionView = schemaOf<SessionView>()(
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
		unread: flag,
		activity: orNull(line),
		interrupted: flag,
		usage: orNull(z.object({...tokens, costUsd: orNull(amount)})),
		request: orNull(requestView),
		background: list(z.object({type: line, description: line})),
		model: orNull(line),
		permissionMode: orNull(line),
		host: z.catch(z.nullable(z.enum(['tmux', 'background'])), null),
		computer: orNull(line),
		agent: line,
		agentLacks: knownOf(['status', 'messages', 'resume', 'transcript', 'scribe']),
		takesMessages: flag,
		cutOff: flag,
		opening: orNull(line),
		handoff: orNull(id),
		successor: orNull(id),
		claudeArgs: list(text),
		context: orNull(z.object({tokens: amount, window: z.optional(amount)})),
		autoclear: orNull(line),
		hidden: flag,
		failure: orNull(text),
		createdAt: time,
		changedAt: time,
	}),
);

const farEnd = z.object({machine: line, machineId: id, session: orNull(id), name: orNull(line)});

export const handoffView = schemaOf<HandoffView>()(
	z.object({
		id,
		task: line,
		machine,
		sentTo: orNull(farEnd),
		cameFrom: orNull(farEnd),
		carrying: orNull(line),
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
);

export const messageView = schemaOf<MessageView>()(
	z.object({
		id,
		machine,
		to: id,
		text,
		state: z.enum(['queued', 'delivered', 'failed']),
		from: line,
		reason: orNull(line),
		hookOnly: flag,
		queuedAt: time,
		settledAt: orNull(time),
	}),
);
