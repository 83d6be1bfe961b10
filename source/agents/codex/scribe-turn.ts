// Follows one turn of a scribe, by the app server's notifications.
import * as z from 'zod/mini';
import type {ScribeRequest} from '../scribe.js';
import {scribeError, tooLongError} from '../scribe-process.js';
import {checkItem} from './scribe-guard.js';
import type {Server} from './scribe-process.js';
import {describeError} from './transcript-record.js';

const amount = z.catch(z.number(), 0);
const ofTurn = {turnId: z.string()};
const item = z.object({type: z.string(), text: z.catch(z.optional(z.string()), undefined)});

const tokensSchema = z.object({
	totalTokens: amount,
	inputTokens: amount,
	cachedInputTokens: amount,
	cacheWriteInputTokens: amount,
	outputTokens: amount,
});

const notification = <Method extends string, Shape extends z.core.$ZodShape>(method: Method, shape: Shape) =>
	z.object({method: z.literal(method), params: z.object(shape)});

const notificationSchema = z.discriminatedUnion('method', [
	notification('item/started', {...ofTurn, item}),
	notification('item/completed', {...ofTurn, item}),
	notification('item/agentMessage/delta', {...ofTurn, delta: z.string()}),
	notification('thread/tokenUsage/updated', {
		...ofTurn,
		tokenUsage: z.object({total: tokensSchema, last: tokensSchema}),
	}),
	notification('error', {...ofTurn, willRetry: z.literal(true), error: z.object({message: z.string()})}),
	notification('turn/completed', {
		turn: z.object({id: z.string(), status: z.string(), error: z.nullish(z.object({message: z.string()}))}),
	}),
]);

type Turn = {status: string; error?: {message: string} | null};

/** Throws if the turn failed. */
function readEnding({status, error}: Turn): 'whole' | 'cut-off' {
	if (status === 'completed' && !error) return 'whole';
	const cause = describeError(error?.message ?? `its turn was ${status}`);
	if (cause.includes('max_output_tokens')) return 'cut-off';
	if (/context[ _](window|length)/i.test(cause)) throw tooLongError();
	throw scribeError(cause);
}

export class TurnReader {
	private characters = 0;
	/** The conversation's running total, which Codex repeats when a request fails. */
	private counted: number | undefined;

	constructor(
		private readonly server: Server,
		private readonly request: Pick<ScribeRequest, 'onProgress' | 'onRetry' | 'onUsage'>,
		sourceTotal?: number,
	) {
		this.counted = sourceTotal;
	}

	async read(turnId: string): Promise<{replies: string[]; ending: 'whole' | 'cut-off'}> {
		const replies: string[] = [];
		for (;;) {
			const event = notificationSchema.safeParse(await this.server.readNotification()).data;
			if (!event) continue;
			const {method, params} = event;
			if (method === 'item/started') checkItem(params.item.type);
			if ((method === 'turn/completed' ? params.turn.id : params.turnId) !== turnId) continue;
			if (method === 'turn/completed') return {replies, ending: readEnding(params.turn)};
			if (method === 'error') this.request.onRetry(params.error.message);
			if (method === 'item/agentMessage/delta') this.countProgress(params.delta);
			if (method === 'thread/tokenUsage/updated') this.countUsage(params.tokenUsage);
			if (method === 'item/completed' && params.item.type === 'agentMessage') replies.push(params.item.text ?? '');
		}
	}

	private countProgress(delta: string): void {
		this.characters += delta.length;
		this.request.onProgress(this.characters);
	}

	private countUsage({total, last}: Record<'total' | 'last', z.infer<typeof tokensSchema>>): void {
		if (total.totalTokens === this.counted) return;
		this.counted = total.totalTokens;
		const {cachedInputTokens: cacheRead, cacheWriteInputTokens: cacheWrite, outputTokens: output} = last;
		this.request.onUsage({
			input: Math.max(0, last.inputTokens - cacheRead - cacheWrite),
			output,
			cacheRead,
			cacheWrite,
		});
	}
}
