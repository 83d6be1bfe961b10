// One headless Claude Code, spoken to in lines of JSON.
import * as z from 'zod/mini';
import type {Usage} from '../../model/handoffs/handoff.js';
import type {Environment} from '../../system/environment.js';
import {parseJson} from '../../system/files.js';
import {spawnScribe} from '../scribe-process.js';
import {claudePath} from './executable.js';

const amount = z.catch(z.number(), 0);
const maybeText = z.catch(z.optional(z.string()), undefined);

const usageSchema = z.object({
	input_tokens: amount,
	output_tokens: amount,
	cache_read_input_tokens: amount,
	cache_creation_input_tokens: amount,
});

const streamedSchema = z.union([
	z.object({type: z.literal('message_start'), message: z.object({usage: usageSchema})}),
	z.object({type: z.literal('message_delta'), usage: usageSchema}),
	z.object({type: z.literal('content_block_delta'), delta: z.object({text: z.string()})}),
]);

const eventSchema = z.union([
	z.object({type: z.literal('stream_event'), event: streamedSchema}),
	z.object({
		type: z.literal('system'),
		subtype: z.literal('init'),
		tools: z.array(z.string()),
		permissionMode: z.string(),
	}),
	z.object({
		type: z.literal('system'),
		subtype: z.literal('api_retry'),
		attempt: amount,
		max_retries: amount,
		error_status: z.catch(z.nullable(z.number()), null),
		error: maybeText,
	}),
	z.object({
		type: z.literal('control_request'),
		request: z.object({subtype: z.literal('request_user_dialog')}),
	}),
	z.object({type: z.literal('control_response'), response: z.object({response: z.optional(z.unknown())})}),
	z.object({
		type: z.literal('assistant'),
		/** Set when the text is Claude Code's own account of an API error. */
		error: maybeText,
		message: z.object({content: z.array(z.object({type: z.string(), text: maybeText}))}),
	}),
	z.object({
		type: z.literal('result'),
		is_error: z.boolean(),
		result: maybeText,
		stop_reason: maybeText,
		terminal_reason: maybeText,
		num_turns: amount,
		/** Set for a turn that was not asked for. */
		origin: z.optional(z.unknown()),
		errors: z.optional(z.array(z.string())),
		usage: z.catch(z.optional(usageSchema), undefined),
	}),
]);

export type ScribeEvent = z.infer<typeof eventSchema>;
export type EventOf<Type> = Extract<ScribeEvent, {type: Type}>;

function parseEvent(line: string): ScribeEvent | undefined {
	const event = parseJson(line, eventSchema);
	// Claude Code takes an empty turn of its own to note background work that the source left unfinished.
	const isUnasked = event?.type === 'result' && event.origin !== undefined && event.num_turns === 0 && !event.is_error;
	return isUnasked ? undefined : event;
}

const noUsage: Usage = {input: 0, output: 0, cacheRead: 0, cacheWrite: 0};

const combine = (one: Usage, other: Usage, merge: (one: number, other: number) => number): Usage => ({
	input: merge(one.input, other.input),
	output: merge(one.output, other.output),
	cacheRead: merge(one.cacheRead, other.cacheRead),
	cacheWrite: merge(one.cacheWrite, other.cacheWrite),
});

const add = (one: Usage, other: Usage) => combine(one, other, (first, second) => first + second);

/** Tells of tokens as soon as the API does, so that those of a scribe that is cancelled or killed are counted too. */
export class UsageMeter {
	private ofResponse = noUsage;
	private ofTurn = noUsage;

	constructor(private readonly report: (usage: Usage) => void) {}

	read(event: ScribeEvent): void {
		if (event.type === 'result') {
			// The turn's total also has the responses that were not streamed.
			if (event.usage) this.reportGrowth(this.ofTurn, event.usage);
			this.ofTurn = noUsage;
		}
		if (event.type !== 'stream_event') return;
		const streamed = event.event;
		if (streamed.type === 'message_start') this.ofResponse = this.reportGrowth(noUsage, streamed.message.usage);
		if (streamed.type === 'message_delta') this.ofResponse = this.reportGrowth(this.ofResponse, streamed.usage);
	}

	/** The API's counts are running totals. Returns the total that has now been reported. */
	private reportGrowth(reported: Usage, counts: z.infer<typeof usageSchema>): Usage {
		const total = {
			input: counts.input_tokens,
			output: counts.output_tokens,
			cacheRead: counts.cache_read_input_tokens,
			cacheWrite: counts.cache_creation_input_tokens,
		};
		const growth = combine(total, reported, (now, before) => Math.max(0, now - before));
		if (Object.values(growth).some(tokens => tokens > 0)) this.report(growth);
		this.ofTurn = add(this.ofTurn, growth);
		return add(reported, growth);
	}
}

export type ScribeProcess = ReturnType<typeof startScribeProcess>;

export function startScribeProcess(flags: readonly string[], cwd: string, env: Environment) {
	const {send, readLines, hasEnded, end} = spawnScribe({program: claudePath(env), args: flags, cwd, environment: env});

	/** The events from here on, until the process ends. */
	async function* readEvents(): AsyncGenerator<ScribeEvent> {
		for await (const line of readLines()) {
			const event = parseEvent(line);
			if (event) yield event;
		}
	}

	return {
		readEvents,
		isListening: () => !hasEnded(),

		/** With `shouldQuery` off, the model is not called. `client_composed` keeps an `@path` in the text from being opened. */
		say(content: string, {shouldQuery = true} = {}): void {
			send({type: 'user', message: {role: 'user', content}, shouldQuery, client_composed: true});
		},

		/** Asks Claude Code about itself. Returns nothing if it does not know the question. */
		async inquire(subtype: string, more?: object): Promise<unknown> {
			send({type: 'control_request', request_id: subtype, request: {subtype, ...more}});
			for await (const event of readEvents()) if (event.type === 'control_response') return event.response.response;
			return undefined;
		},

		/** Ends the process if it still runs. Returns its own account of any failure. */
		end: () => end(stderr => stderr.trim()),
	};
}
