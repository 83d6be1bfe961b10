// The last step of a conversation. A list of sessions waits for this, so it reads backwards and stops early.

import {basename} from 'node:path';
import * as z from 'zod/mini';
import {parseJson, readRange, tryStat} from '../../../system/files.js';
import {readLines, searchEnds} from '../../../system/json-lines.js';
import type {Step} from '../../transcript.js';
import {decodeUserText} from './prompts.js';

export {listChargeFiles, readCharges} from './charges.js';

const text = z.optional(z.string());
const flag = z.optional(z.boolean());

const blockSchema = z.object({
	type: z.string(),
	text,
	id: text,
	name: text,
	tool_use_id: text,
	input: z.optional(z.record(z.string(), z.unknown())),
});

const recordSchema = z.object({
	type: z.enum(['user', 'assistant']),
	timestamp: text,
	isSidechain: flag,
	isMeta: flag,
	isCompactSummary: flag,
	isApiErrorMessage: flag,
	message: z.object({content: z.union([z.string(), z.array(blockSchema)]), stop_reason: z.nullish(z.string())}),
});

type Block = z.infer<typeof blockSchema>;
type Message = z.infer<typeof recordSchema>;

const fileVerbs = new Map([
	['Read', 'Reading'],
	['Write', 'Writing'],
	['Edit', 'Editing'],
	['MultiEdit', 'Editing'],
	['NotebookEdit', 'Editing'],
]);

/** The inputs that say most of a call, best first. */
const subjectNames = ['command', 'pattern', 'query', 'url', 'skill', 'subject', 'description'];

const isText = (value: unknown) => typeof value === 'string';

function describeCall({name = 'A tool', input = {}}: Block): string {
	const verb = fileVerbs.get(name);
	const path = [input.file_path, input.notebook_path].find(isText);
	if (verb && path) return `${verb} ${basename(path)}`;
	const subject = subjectNames.map(each => input[each]).find(isText);
	const tool = name.replace(/^mcp__.*?__/, '');
	return subject ? `${tool}: ${subject}` : tool;
}

/** `answered` holds the calls whose results came later in the file. */
function decodeStep(record: Message, block: Block, answered: ReadonlySet<unknown>): Omit<Step, 'at'> | undefined {
	if (block.type === 'tool_use') {
		return answered.has(block.id) ? undefined : {kind: 'call', text: describeCall(block), endsTurn: false};
	}
	const words = block.text?.trim();
	if (!words) return undefined;
	if (record.isApiErrorMessage) return {kind: 'error', text: words, endsTurn: true};
	if (record.type === 'assistant') {
		return {kind: 'reply', text: words, endsTurn: record.message.stop_reason === 'end_turn'};
	}
	if (/^\[Request interrupted[^\]]*\]$/.test(words)) return {kind: 'interruption', text: '', endsTurn: true};
	const input = decodeUserText(words, record);
	if (input.kind === 'notice' && input.startsTurn) return {kind: 'prompt', text: '', endsTurn: false};
	const isPrompt = input.kind === 'prompt' && !input.withinTurn;
	return isPrompt ? {kind: 'prompt', text: input.text, endsTurn: false} : undefined;
}

/** Of calls that were made together, one that still runs outranks those that have returned. */
function findLastStep(lines: string[]): Step | undefined {
	const answered = new Set<unknown>();
	let returnedCall: Step | undefined;
	for (const line of lines.toReversed()) {
		const record = line.includes('"message"') ? parseJson(line, recordSchema) : undefined;
		if (!record || record.isSidechain || record.isCompactSummary) continue;
		const at = Date.parse(record.timestamp ?? '') || 0;
		const {content} = record.message;
		const blocks: Block[] = typeof content === 'string' ? [{type: 'text', text: content}] : content;
		for (const block of blocks.toReversed()) {
			if (block.type === 'tool_result' && returnedCall) return returnedCall;
			if (block.type === 'tool_result') answered.add(block.tool_use_id);
			const step = decodeStep(record, block, answered);
			if (step) return step.kind === 'call' ? {...step, at} : (returnedCall ?? {...step, at});
			if (block.type === 'tool_use') returnedCall ??= {kind: 'call', text: describeCall(block), at, endsTurn: false};
		}
	}
	return returnedCall;
}

const longestString = 16 * 1024;

export function readLastStep(path: string): Step | undefined {
	return searchEnds(path, from => {
		const lines = [...readLines(path, from, longestString)];
		return findLastStep(lines.flatMap(line => line.text ?? []));
	});
}

const turnRecordSchema = z.object({
	type: z.string(),
	subtype: z.optional(z.string()),
	timestamp: z.string(),
	isSidechain: z.optional(z.boolean()),
	isApiErrorMessage: z.optional(z.boolean()),
	message: z.optional(z.object({content: z.unknown()})),
});

/** Enough for the records that follow a turn's last message. */
const endLength = 256 * 1024;

/** The time of the last step of a transcript's last turn, and whether the turn ended with it. */
export function readLastTurn(path: string): {at: number; ended: boolean} | undefined {
	const size = tryStat(path)?.size ?? 0;
	const end = readRange(path, Math.max(0, size - endLength), size).toString();
	for (const line of end.split('\n').reverse()) {
		const record = parseJson(line, turnRecordSchema);
		if (!record || record.isSidechain) continue;
		const at = Date.parse(record.timestamp);
		if (record.subtype === 'turn_duration' || record.isApiErrorMessage) return {at, ended: true};
		if (record.type !== 'user' && record.type !== 'assistant') continue;
		const text = JSON.stringify(record.message?.content ?? '');
		// A built-in command, such as /model, starts no turn.
		if (/^"<(local-command|command-name|system-reminder)/.test(text)) continue;
		return {at, ended: record.type === 'user' && text.includes('"text":"[Request interrupted by user')};
	}
	return undefined;
}
