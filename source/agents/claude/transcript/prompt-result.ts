// Reads what became of a prompt after the hooks were shown it.
import * as z from 'zod/mini';
import {parseJson} from '../../../system/files.js';
import {readLines} from '../../../system/json-lines.js';
import {withKeychainAdvice} from '../../../system/keychain.js';
import type {PromptQuery, PromptResult} from '../../transcript.js';

const lenient = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.optional(schema), undefined);
const optionalText = lenient(z.string());
const contentSchema = lenient(z.union([z.string(), z.array(z.object({text: optionalText}))]));

const recordSchema = z.object({
	type: z.string(),
	subtype: optionalText,
	parentUuid: lenient(z.nullable(z.string())),
	timestamp: optionalText,
	isSidechain: lenient(z.boolean()),
	isApiErrorMessage: lenient(z.boolean()),
	content: contentSchema,
	message: lenient(z.object({model: optionalText, content: contentSchema})),
	attachment: lenient(z.object({type: z.string(), prompt: contentSchema})),
	promptSubmitEnding: lenient(z.object({ending: z.object({reason: optionalText})})),
});

type Entry = z.infer<typeof recordSchema>;

const blockNotice = /^UserPromptSubmit operation blocked by hook:\s*(.*?)\s*(?:\nOriginal prompt: .*)?$/s;
const stopNotice = /^Operation stopped by hook:?\s*(.*)$/s;

function joinText({content, message, attachment}: Entry): string {
	const queued = attachment?.type === 'queued_command' ? attachment.prompt : undefined;
	const parts = message?.content ?? queued ?? content ?? '';
	return typeof parts === 'string' ? parts : parts.map(({text = ''}) => text).join('\n');
}

const isSince = ({timestamp = ''}: Entry, since = Number.POSITIVE_INFINITY) => Date.parse(timestamp) >= since;

function describeBlock(entry: Entry, said: string): string {
	const reason = entry.promptSubmitEnding?.ending.reason || said || 'it gave no reason';
	return `a UserPromptSubmit hook blocked it: ${reason.trim()}`;
}

/** The result of a prompt that is not in the conversation so far, after one more record. */
function readEntrance(entry: Entry, {holds, since}: PromptQuery): PromptResult | undefined {
	const text = joinText(entry);
	const said = (blockNotice.exec(text) ?? stopNotice.exec(text))?.[1];
	if (said !== undefined && entry.type !== 'assistant') {
		// This notice often lacks the prompt's text.
		const isOfThisPrompt = since === undefined ? holds(text) : isSince(entry, since);
		return isOfThisPrompt ? {kind: 'refused', reason: describeBlock(entry, said), isKept: false} : undefined;
	}
	const isSaid = entry.type === 'user' || entry.type === 'attachment';
	return isSaid && holds(text) ? {kind: 'entered'} : undefined;
}

/** The result of a prompt that is in the conversation, after one more record. */
function readFollowUp(entry: Entry): PromptResult | undefined {
	const text = joinText(entry);
	if (entry.type === 'assistant') {
		if (entry.isApiErrorMessage)
			return {kind: 'refused', reason: `the request to the model failed: ${withKeychainAdvice(text)}`, isKept: true};
		return entry.message?.model === '<synthetic>' ? undefined : {kind: 'answered'};
	}
	if (entry.subtype === 'api_error') return {kind: 'retrying'};
	const said = stopNotice.exec(text)?.[1];
	return said === undefined ? undefined : {kind: 'refused', reason: describeBlock(entry, said), isKept: true};
}

/** Esc before any answer takes a prompt back out of the conversation, and the next prompt then has its place. */
const takesPlace = (entry: Entry, prompt: Entry) =>
	entry.type === 'user' && entry.parentUuid !== undefined && entry.parentUuid === prompt.parentUuid;

/** Claude Code saves a block at once, which may be before a slower hook has noted where the file ends. */
const bytesBefore = 128 * 1024;

export function findPromptResult(path: string, query: PromptQuery): PromptResult | undefined {
	let result: PromptResult | undefined;
	let entrance: Entry | undefined;
	for (const {text = '', end} of readLines(path, Math.max(0, query.from - bytesBefore))) {
		const entry = parseJson(text, recordSchema);
		if (!entry || entry.isSidechain) continue;
		if (end < query.from && !isSince(entry, query.since)) continue;
		if (entrance && takesPlace(entry, entrance))
			result = {kind: 'refused', reason: 'it was interrupted', isKept: false};
		const isOutside = !result || (result.kind === 'refused' && !result.isKept);
		result = (isOutside ? readEntrance(entry, query) : readFollowUp(entry)) ?? result;
		if (isOutside) entrance = result?.kind === 'entered' ? entry : undefined;
		if (result?.kind === 'answered') break;
	}
	return result;
}
