// The last step of a conversation, and the tokens that its replies took.

import {basename} from 'node:path';
import {restoredMark} from '../../../model/sessions/restored.js';
import {tryStat} from '../../../system/files.js';
import {listEnds, readRawLines, searchEnds} from '../../../system/json-lines.js';
import type {Charge, Step} from '../../transcript.js';
import {findNewest, listNeighbours, parseRolloutPath} from './paths.js';
import {decodePrompt} from './prompts.js';
import {
	describeError,
	findPromptText,
	findReplyText,
	listInheritedParts,
	listSubagentFiles,
	parseRecord,
	type RolloutRecord,
	readHeader,
} from './records.js';
import {type Call, decodeCall} from './tools.js';

function describeCall({tool, commands: [command], patched}: Call): string {
	if (command !== undefined) return `Running ${command}`;
	if (patched) return `Editing ${basename(patched)}`;
	return tool === 'write_stdin' || tool === 'wait' ? 'Waiting for a command' : tool.replace(/^mcp__.*?__/, '');
}

/** The last step, after one more record. */
function readStep(record: RolloutRecord, last: Step | undefined): Step | undefined {
	const {at} = record;
	if (record.kind === 'event_msg task_started') return {kind: 'prompt', text: '', at, endsTurn: false};
	if (record.kind === 'event_msg turn_aborted') return {kind: 'interruption', text: '', at, endsTurn: true};
	if (record.kind === 'event_msg task_complete') {
		const {error} = record;
		if (!error) return {kind: 'reply', text: last?.kind === 'reply' ? last.text : '', at, endsTurn: true};
		const outOfQuota = error.codex_error_info === 'usage_limit_exceeded' || undefined;
		return {kind: 'error', text: describeError(error.message), at, endsTurn: true, outOfQuota};
	}
	const prompt = findPromptText(record);
	if (prompt !== undefined) {
		const [input] = decodePrompt(prompt);
		return {kind: 'prompt', text: input?.kind === 'prompt' ? input.text : '', at, endsTurn: false};
	}
	const reply = findReplyText(record)?.trim();
	if (reply) return {kind: 'reply', text: reply, at, endsTurn: false};
	const call = decodeCall(record);
	return call ? {kind: 'call', text: describeCall(call), at, endsTurn: false} : last;
}

const longestString = 16 * 1024;

export function readLastStep(named: string): Step | undefined {
	const path = findNewest(named);
	let step: Step | undefined;
	for (const from of listEnds(path)) {
		let steps = 0;
		step = undefined;
		for (const {bytes} of readRawLines(path, from)) {
			const record = parseRecord(bytes, longestString);
			const next: Step | undefined = typeof record === 'object' ? readStep(record, step) : step;
			if (next !== step) steps++;
			step = next;
		}
		// A turn's end takes its text from the step before it.
		if (steps > 1) break;
	}
	return step;
}

/** The conversation's own rollouts, rewound or not, and those of its subagents. A fork's source paid for its own. */
export function listChargeFiles(path: string): string[] {
	const thread = parseRolloutPath(path)?.thread;
	const own = listNeighbours(path).flatMap(each => (each.thread === thread ? each.path : []));
	return [...new Set([...listSubagentFiles(path), ...own, path])];
}

/** Codex repeats its last count when only its rate limits change. The running total tells one reply from the next. */
function decodeCharge(record: RolloutRecord, thread: string, inheritedTotal?: number): Charge | undefined {
	if (record.kind === 'response_item message' && record.role === 'developer')
		return {kind: 'context', text: record.content};
	if (record.kind !== 'event_msg token_count' || !record.info) return undefined;
	const {total_token_usage: total, last_token_usage: last} = record.info;
	if (total.total_tokens === inheritedTotal) return undefined;
	const {cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite, output_tokens: output} = last;
	const input = Math.max(0, last.input_tokens - cacheRead - cacheWrite);
	const id = `${thread.slice(-8)}:${total.total_tokens}`;
	return {kind: 'tokens', id, at: record.at, input, output, cacheRead, cacheWrite};
}

/** The running total that a fork starts with. Codex may repeat its source's last count before the fork's first reply. */
function readInheritedTotal(file: string): number | undefined {
	const {path, end} = listInheritedParts(file).at(-1) ?? {};
	if (path === undefined || end === undefined) return undefined;
	const findLastTotal = (from: number) => {
		let total: number | undefined;
		for (const {bytes, start} of readRawLines(path, from)) {
			if (start >= end) break;
			const record = bytes?.includes('"token_count"') ? parseRecord(bytes, longestString) : undefined;
			if (typeof record === 'object' && record.kind === 'event_msg token_count')
				total = record.info?.total_token_usage.total_tokens ?? total;
		}
		return total;
	};
	return searchEnds(path, findLastTotal, end);
}

export function readCharges(file: string, from: number, onCharge: (charge: Charge) => void): {end: number} {
	const size = tryStat(file)?.size ?? 0;
	const header = readHeader(file);
	const firstOwn = header?.subagent_history_start_ordinal ?? 0;
	const inheritedTotal = readInheritedTotal(file);
	let end = from;
	for (const line of readRawLines(file, from)) {
		const hasLineBreak = line.end < size;
		if (!hasLineBreak) break;
		const isTelling = ['"token_count"', '"compacted"', restoredMark].some(sign => line.bytes?.includes(sign));
		const record = isTelling ? parseRecord(line.bytes, longestString) : undefined;
		const isOwn = typeof record === 'object' && (record.ordinal ?? firstOwn) >= firstOwn;
		const charge = isOwn && decodeCharge(record, header?.id ?? '', inheritedTotal);
		if (charge) onCharge(charge);
		if (isOwn && record.kind === 'compacted' && firstOwn === 0) onCharge({kind: 'compaction', at: record.at});
		end = line.end + 1;
	}
	return {end};
}
