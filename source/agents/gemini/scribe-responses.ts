// The model's responses, as `--record-responses` saves them. Only they show an answer that was cut off.
import * as z from 'zod/mini';
import type {Usage} from '../../model/handoffs/facts.js';
import {parseJson, readText, remove} from '../../system/files.js';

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

const recordSchema = z.object({response: z.union([z.array(chunkSchema), chunkSchema])});

export type Response = {usage?: Usage; finishReason?: string};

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
