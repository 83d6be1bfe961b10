// The last step of a conversation, and the tokens that each reply took.
import {tryStat} from '../../../system/files.js';
import {searchEnds} from '../../../system/json-lines.js';
import type {Charge, Step} from '../../transcript.js';
import {listSubagentFiles} from './paths.js';
import {
	decodeUserMessage,
	findApiError,
	findHookRefusal,
	isFromModel,
	isInterruption,
	listHookContext,
} from './prompts.js';
import {isWholeJson, joinText, type Message, parseTime} from './records.js';
import {readOriginalEntries} from './rewinds.js';
import {describeCall, hasReturned} from './tools.js';

const quotaWords = /quota|usage limit|RESOURCE_EXHAUSTED|exhausted your capacity/i;

/** Of calls that were made together, one that still runs outranks those that have returned. */
function decodeModelStep({toolCalls = [], content}: Message): Omit<Step, 'at'> | undefined {
	const call = toolCalls.find(each => !hasReturned(each)) ?? toolCalls.at(-1);
	if (call && toolCalls.every(({status}) => status === 'cancelled')) {
		return {kind: 'interruption', text: '', endsTurn: true};
	}
	if (call) return {kind: 'call', text: describeCall(call), endsTurn: false};
	const text = joinText(content).trim();
	return text ? {kind: 'reply', text, endsTurn: true} : undefined;
}

function decodeStep(message: Message): Omit<Step, 'at'> | undefined {
	if (isFromModel(message)) return decodeModelStep(message);
	if (isInterruption(message) || findHookRefusal(message)) return {kind: 'interruption', text: '', endsTurn: true};
	const error = findApiError(message);
	if (error)
		return {kind: 'error', text: error, endsTurn: true, outOfQuota: quotaWords.test(joinText(message.content))};
	const [input] = message.type === 'user' ? decodeUserMessage(message) : [];
	if (input?.kind === 'notice' && input.startsTurn) return {kind: 'prompt', text: '', endsTurn: false};
	return input?.kind === 'prompt' && !input.withinTurn
		? {kind: 'prompt', text: input.text, endsTurn: false}
		: undefined;
}

/** A message that is written again keeps its time, and each of its calls has the time of its last change. */
const findLastChange = (message: Message) => Math.max(parseTime(message), ...(message.toolCalls ?? []).map(parseTime));

function findLastStep(path: string, from: number): Step | undefined {
	let last: Step | undefined;
	for (const entry of readOriginalEntries(path, from)) {
		if (entry.kind !== 'message') continue;
		const {message} = entry;
		const step = decodeStep(message);
		// A command that was interrupted is saved again once it has ended.
		const isAfterInterruption = last?.kind === 'interruption' && parseTime(message) < last.at;
		if (step && !isAfterInterruption) last = {...step, at: findLastChange(message)};
	}
	return last;
}

export const readLastStep = (path: string) => searchEnds(path, from => findLastStep(path, from));

export const listChargeFiles = (path: string) => [...listSubagentFiles(path), path];

export function readCharges(file: string, from: number, onCharge: (charge: Charge) => void): {end: number} {
	const size = tryStat(file)?.size ?? 0;
	let end = from;
	for (const entry of readOriginalEntries(file, from)) {
		const hasLineBreak = entry.end < size;
		if (!hasLineBreak) break;
		end = entry.end + 1;
		if (entry.kind !== 'message') continue;
		const {type} = entry.message;
		if (type === 'summary') onCharge({kind: 'compaction', at: parseTime(entry.message)});
		if (type === 'user') for (const text of listHookContext(entry.message)) onCharge({kind: 'context', text});
		if (!entry.message.tokens) continue;
		const {input, output, cached, thoughts, tool} = entry.message.tokens;
		// Gemini counts what came from the cache as a part of the input, and thoughts apart from the output.
		const counts = {input: Math.max(0, input - cached) + tool, output: output + thoughts, cacheRead: cached};
		onCharge({kind: 'tokens', id: entry.message.id, at: parseTime(entry.message), ...counts, cacheWrite: 0});
	}
	return {end: isWholeJson(file) ? size : end};
}
