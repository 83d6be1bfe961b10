// The tokens that each reply of the model took, the compactions, and the cost that Claude Code saves as it exits.
import {readdirSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {attempt, parseJson, tryStat} from '../../../system/files.js';
import {abridged, readRawLines} from '../../../system/json-lines.js';
import type {Charge, Original} from '../../transcript.js';

const tokens = z.catch(z.number().check(z.nonnegative()), 0);

const counts = {
	input_tokens: tokens,
	output_tokens: tokens,
	cache_read_input_tokens: tokens,
	cache_creation_input_tokens: tokens,
};

const usageSchema = z.object({
	...counts,
	iterations: z.catch(z.array(z.object({type: z.optional(z.string()), ...counts})), []),
});

const replySchema = z.object({
	type: z.literal('assistant'),
	timestamp: z.optional(z.string()),
	/** `/branch` names its source in each record that it copies. */
	forkedFrom: z.catch(z.optional(z.object({sessionId: z.optional(z.string())})), {}),
	/** Any copy of a reply names the conversation that asked for it. */
	requestSessionId: z.catch(z.optional(z.string()), undefined),
	sessionId: z.catch(z.optional(z.string()), undefined),
	message: z.object({id: z.string(), model: z.optional(z.string()), usage: usageSchema}),
});

const recordSchema = z.union([
	replySchema,
	z.object({type: z.literal('cost-state'), totalCostUSD: z.number()}),
	/** A call that is no reply, such as for a compaction's summary. */
	z.object({
		type: z.literal('attachment'),
		uuid: z.string(),
		timestamp: z.optional(z.string()),
		attachment: z.object({type: z.literal('model_call'), came: z.object({usage: usageSchema})}),
	}),
]);

/** As in Claude Code's own sum, an advisor's iterations come on top of the request's counts. */
function makeCharge(id: string, timestamp: string | undefined, usage: z.infer<typeof usageSchema>): Charge {
	const parts = [usage, ...usage.iterations.filter(({type}) => type === 'advisor_message')];
	const sum = (name: keyof typeof counts) => parts.reduce((total, part) => total + part[name], 0);
	return {
		kind: 'tokens',
		id,
		at: Date.parse(timestamp ?? '') || 0,
		input: sum('input_tokens'),
		output: sum('output_tokens'),
		cacheRead: sum('cache_read_input_tokens'),
		cacheWrite: sum('cache_creation_input_tokens'),
	};
}

const compactionSchema = z.union([
	z.object({subtype: z.literal('compact_boundary'), timestamp: z.string(), isSidechain: z.optional(z.literal(false))}),
	z.object({attachment: z.object({type: z.literal('hook_additional_context'), content: z.array(z.string())})}),
]);

function decodeCompaction(line: Buffer): Charge | undefined {
	const record = parseJson(abridged(line, 4096), compactionSchema);
	if (record && 'attachment' in record) return {kind: 'context', text: record.attachment.content.join('\n')};
	return record && {kind: 'compaction', at: Date.parse(record.timestamp) || 0};
}

function decodeCharge(line: Buffer): Charge | undefined {
	if (line.includes('"compact_boundary"') || line.includes('"hook_additional_context"')) {
		const compaction = decodeCompaction(line);
		if (compaction) return compaction;
	}
	if (!line.includes('"usage"') && !line.includes('"cost-state"')) return undefined;
	const record = parseJson(abridged(line, 4096), recordSchema);
	if (record?.type === 'cost-state') return {kind: 'cost', costUsd: record.totalCostUSD};
	if (record?.type === 'attachment') return makeCharge(record.uuid, record.timestamp, record.attachment.came.usage);
	// What `/branch` has copied was paid for by its source, and Claude Code's own replies by nobody.
	if (!record || record.forkedFrom || record.message.model === '<synthetic>') return undefined;
	return makeCharge(record.message.id, record.timestamp, record.message.usage);
}

/** A copy starts with its source's replies. The last of them says which that is, since the source may be a copy too. */
export function findOriginal(path: string): Original | undefined {
	let original: Original | undefined;
	for (const {bytes} of readRawLines(path)) {
		const reply = bytes?.includes('"usage"') ? parseJson(abridged(bytes, 4096), replySchema) : undefined;
		if (!reply || reply.message.model === '<synthetic>') continue;
		const id = reply.forkedFrom?.sessionId ?? reply.requestSessionId;
		if (id === undefined || id === reply.sessionId) break;
		original = {id, at: Math.max(original?.at ?? 0, Date.parse(reply.timestamp ?? '') || 0)};
	}
	return original;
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

const findSubagentFolder = (path: string) => join(path.replace(/\.jsonl$/, ''), 'subagents');

/** Each subagent of `<id>.jsonl` has a transcript of its own, at some depth in `<id>/subagents/`. */
export function listSubagentFiles(path: string): string[] {
	const folder = findSubagentFolder(path);
	const names = attempt(() => readdirSync(folder, {recursive: true, encoding: 'utf8'})) ?? [];
	const files = names.filter(name => name.endsWith('.jsonl')).map(name => join(folder, name));
	return files.filter(each => tryStat(each)?.isFile()).sort();
}

/** The transcript comes last, since the cost at its end covers the subagents too. */
export function listChargeFiles(path: string): string[] {
	const otherCalls = join(findSubagentFolder(path), 'model-calls', 'calls.jsonl.record');
	return [...listSubagentFiles(path), ...(tryStat(otherCalls) ? [otherCalls] : []), path];
}
