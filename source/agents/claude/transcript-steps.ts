// The last step of a conversation. A list of sessions waits for this, so it reads backwards and stops early.
import {basename} from 'node:path';
import * as z from 'zod/mini';
import {parseJson} from '../../system/files.js';
import {readLines, searchEnds} from '../../system/json-lines.js';
import type {Step} from '../transcript.js';
import {decodeUserText} from './transcript-speech.js';

export {listChargeFiles, readCharges} from './transcript-charges.js';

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
	const speech = decodeUserText(words, record);
	if (speech.kind === 'notice' && speech.startsTurn) return {kind: 'prompt', text: '', endsTurn: false};
	const isPrompt = speech.kind === 'prompt' && !speech.withinTurn;
	return isPrompt ? {kind: 'prompt', text: speech.text, endsTurn: false} : undefined;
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
