// The tokens that each reply of the model took, and the cost that Claude Code saves as it exits.
import {readdirSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {attempt, parseJson, tryStat} from '../../system/files.js';
import {abridged, readRawLines} from '../../system/json-lines.js';
import type {Charge} from '../transcript.js';

const tokens = z.catch(z.number().check(z.nonnegative()), 0);

const recordSchema = z.union([
	z.object({type: z.literal('cost-state'), totalCostUSD: z.number()}),
	z.object({
		type: z.literal('assistant'),
		timestamp: z.optional(z.string()),
		forkedFrom: z.optional(z.unknown()),
		message: z.object({
			id: z.string(),
			model: z.optional(z.string()),
			usage: z.object({
				input_tokens: tokens,
				output_tokens: tokens,
				cache_read_input_tokens: tokens,
				cache_creation_input_tokens: tokens,
			}),
		}),
	}),
]);

function decodeCharge(line: Buffer): Charge | undefined {
	if (!line.includes('"usage"') && !line.includes('"cost-state"')) return undefined;
	const record = parseJson(abridged(line, 4096), recordSchema);
	if (record?.type === 'cost-state') return {kind: 'cost', costUsd: record.totalCostUSD};
	// What `/branch` has copied was paid for by its source, and Claude Code's own replies by nobody.
	if (!record || record.forkedFrom || record.message.model === '<synthetic>') return undefined;
	const {id, usage} = record.message;
	return {
		kind: 'tokens',
		id,
		at: Date.parse(record.timestamp ?? '') || 0,
		input: usage.input_tokens,
		output: usage.output_tokens,
		cacheRead: usage.cache_read_input_tokens,
		cacheWrite: usage.cache_creation_input_tokens,
	};
}

export function readCharges(file: string, from: number, onCharge: (charge: Charge) => void): {end: number} {
	const size = tryStat(file)?.size ?? 0;
	let end = from;
	for (const line of readRawLines(file, from)) {
		const hasLineBreak = line.end < size;
		if (!hasLineBreak) break;
		const charge = line.bytes && decodeCharge(line.bytes);
		if (charge) onCharge(charge);
		end = line.end + 1;
	}
	return {end};
}

/** Each subagent of `<id>.jsonl` has a transcript of its own, at some depth in `<id>/subagents/`. */
export function listSubagentFiles(path: string): string[] {
	const folder = join(path.replace(/\.jsonl$/, ''), 'subagents');
	const names = attempt(() => readdirSync(folder, {recursive: true, encoding: 'utf8'})) ?? [];
	const files = names.filter(name => name.endsWith('.jsonl')).map(name => join(folder, name));
	return files.filter(each => tryStat(each)?.isFile()).sort();
}

/** The transcript comes last, since the cost at its end covers the subagents too. */
export const listChargeFiles = (path: string) => [...listSubagentFiles(path), path];
