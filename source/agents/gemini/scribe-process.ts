// One turn of a headless Gemini, which prints lines of JSON.
import * as z from 'zod/mini';
import type {Usage} from '../../model/handoffs/handoff.js';
import {parseJson, readText, remove} from '../../system/files.js';
import type {Command} from '../launcher.js';
import type {ScribeRequest} from '../scribe.js';
import {spawnScribe} from '../scribe-process.js';

const eventSchema = z.union([
	z.object({type: z.literal('message'), role: z.literal('assistant'), content: z.string()}),
	z.object({type: z.literal('tool_use')}),
	z.object({type: z.literal('error'), message: z.string()}),
	z.object({type: z.literal('result'), status: z.string(), error: z.optional(z.object({message: z.string()}))}),
]);

type ScribeEvent = z.infer<typeof eventSchema>;

/** Warnings come before the cause. */
const findComplaint = (stderr: string, hasFailed: boolean) =>
	hasFailed ? stderr.trim().split('\n').slice(-3).join(' ') : '';

/** Returns Gemini's own account of a failure, if it failed. */
export async function runTurn(
	command: Command,
	{cwd, onRetry}: ScribeRequest,
	onEvent: (event: ScribeEvent) => void,
): Promise<string | undefined> {
	const child = spawnScribe({...command, cwd}, 'ignore');
	child.onStderr(text => {
		const [, attempt, status] = /Attempt (\d+) failed(?: with (?:status )?(\w+))?.*Retrying/.exec(text) ?? [];
		if (attempt) onRetry(`${status ?? 'an error'}, try ${attempt}`);
	});
	for await (const line of child.readLines()) {
		const event = parseJson(line, eventSchema);
		if (event) onEvent(event);
	}
	return (await child.end(findComplaint)) || undefined;
}

const count = z.catch(z.number(), 0);

const chunkSchema = z.object({
	candidates: z.optional(z.array(z.object({finishReason: z.optional(z.string())}))),
	usageMetadata: z.optional(
		z.object({
			promptTokenCount: count,
			candidatesTokenCount: count,
			cachedContentTokenCount: count,
			thoughtsTokenCount: count,
		}),
	),
});

/** The model's responses, as `--record-responses` saves them. Only they show an answer that was cut off. */
const recordSchema = z.object({response: z.union([z.array(chunkSchema), chunkSchema])});

type Response = {usage?: Usage; finishReason?: string};

/** A chunk's counts are running totals, so the last ones stand for the response. */
function summarise(chunks: z.infer<typeof chunkSchema>[]): Response {
	const counts = chunks.findLast(chunk => chunk.usageMetadata)?.usageMetadata;
	const finishReason = chunks.flatMap(chunk => chunk.candidates?.[0]?.finishReason ?? []).at(-1);
	const usage = counts && {
		input: Math.max(0, counts.promptTokenCount - counts.cachedContentTokenCount),
		output: counts.candidatesTokenCount + counts.thoughtsTokenCount,
		cacheRead: counts.cachedContentTokenCount,
		cacheWrite: 0,
	};
	return {usage, finishReason};
}

/** Returns a function that gives the responses which have been saved since its last call. */
export function followResponses(path: string): () => Response[] {
	remove(path);
	let taken = 0;
	return () => {
		const lines = (readText(path) ?? '').split('\n').slice(taken, -1);
		taken += lines.length;
		const records = lines.flatMap(line => parseJson(line, recordSchema) ?? []);
		return records.map(({response}) => summarise([response].flat()));
	};
}
