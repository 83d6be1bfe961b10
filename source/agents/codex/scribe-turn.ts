// Follows one turn of a scribe, by the app server's notifications.
import * as z from 'zod/mini';
import type {Answer, ScribeRequest} from '../agent.js';
import {checkItem} from './scribe-guard.js';
import {type Server, scribeError} from './scribe-process.js';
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
	notification('error', ofTurn),
	notification('thread/tokenUsage/updated', {
		...ofTurn,
		tokenUsage: z.object({total: tokensSchema, last: tokensSchema}),
	}),
	notification('turn/completed', {
		turn: z.object({id: z.string(), status: z.string(), error: z.nullish(z.object({message: z.string()}))}),
	}),
]);

type Turn = {status: string; error?: {message: string} | null};

function checkEnding({status, error}: Turn): void {
	if (status === 'completed' && !error) return;
	const cause = describeError(error?.message ?? `its turn was ${status}`);
	throw scribeError(cause.includes('max_output_tokens') ? "its answer was cut off at the model's output limit" : cause);
}

export class TurnReader {
	private characters = 0;
	/** The conversation's running total, which Codex repeats when a request fails. */
	private counted: number | undefined;

	constructor(
		private readonly server: Server,
		private readonly request: Pick<ScribeRequest, 'onProgress' | 'onUsage'>,
		sourceTotal?: number,
	) {
		this.counted = sourceTotal;
	}

	async read(turnId: string): Promise<Answer> {
		const answer: Answer = [];
		// Codex asks again after a reply that is cut off, and the model may go on from where it was.
		let goesOn = false;
		for (;;) {
			const event = notificationSchema.safeParse(await this.server.readNotification()).data;
			if (!event) continue;
			if (event.method === 'turn/completed') {
				if (event.params.turn.id !== turnId) continue;
				checkEnding(event.params.turn);
				return answer;
			}
			if (event.method === 'item/started') checkItem(event.params.item.type);
			if (event.params.turnId !== turnId) continue;
			if (event.method === 'error') goesOn = true;
			if (event.method === 'item/agentMessage/delta') this.countProgress(event.params.delta);
			if (event.method === 'thread/tokenUsage/updated') this.countUsage(event.params.tokenUsage);
			const reply = event.method === 'item/completed' && event.params.item.type === 'agentMessage';
			if (!reply || !event.params.item.text) continue;
			const pieces = (goesOn && answer.pop()) || [];
			answer.push([...pieces, event.params.item.text]);
			goesOn = false;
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
