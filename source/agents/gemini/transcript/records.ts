// The lines of a Gemini transcript: a header, then messages and changes to them. A changed message is written again.
import {readFileSync} from 'node:fs';
import * as z from 'zod/mini';
import {parseJson, tryStat} from '../../../system/files.js';
import {abridged, readRawLines} from '../../../system/json-lines.js';

const lenient = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.optional(schema), undefined);
const text = lenient(z.string());
const count = z.catch(z.number().check(z.nonnegative()), 0);

const partSchema = z.object({
	text,
	thought: lenient(z.boolean()),
	inlineData: lenient(z.object({mimeType: text})),
	functionResponse: lenient(z.object({id: text, response: lenient(z.object({output: text, error: text}))})),
});

export type Part = z.infer<typeof partSchema>;

const contentSchema = lenient(z.union([z.string(), z.array(z.union([z.string(), partSchema])), partSchema]));

const callSchema = z.object({
	id: z.string(),
	name: z.string(),
	status: text,
	timestamp: text,
	args: z.catch(z.record(z.string(), z.unknown()), {}),
	result: contentSchema,
	resultDisplay: lenient(z.object({filePath: text})),
});

const messageSchema = z.object({
	id: z.string(),
	type: z.string(),
	timestamp: text,
	content: contentSchema,
	/** What the user typed, where Gemini sent something else. */
	displayContent: contentSchema,
	model: text,
	tokens: lenient(z.object({input: count, output: count, cached: count, thoughts: count, tool: count})),
	toolCalls: lenient(z.array(callSchema)),
});

const messagesSchema = lenient(z.array(lenient(messageSchema)));

const headerSchema = z.object({sessionId: z.string(), kind: text, messages: messagesSchema});

const lineSchema = z.union([
	messageSchema,
	z.object({$rewindTo: z.string()}),
	z.object({$patch: z.object({removeIds: lenient(z.array(z.string()))})}),
	z.object({$set: z.object({sessionId: text, lastUpdated: text, messages: messagesSchema})}),
	headerSchema,
	/** A later release may add other changes. */
	z.pipe(
		z.record(z.string().check(z.startsWith('$')), z.unknown()),
		z.transform(() => ({isUnknown: true})),
	),
]);

export type Call = z.infer<typeof callSchema>;
export type Message = z.infer<typeof messageSchema>;

type Content =
	| {kind: 'message'; message: Message}
	| {kind: 'header'; id: string; isSubagent: boolean}
	/** Gemini has opened the file again, to resume it or to compress it. */
	| {kind: 'reopened'}
	/** Gemini has changed its own history: it took messages out, or shortened them. */
	| {kind: 'change'; rewindTo?: string; removeIds?: string[]}
	/** It has noted the time, as it does after each message and after each change of its own. */
	| {kind: 'stamp'}
	| {kind: 'damage'};

/** `offset` and `end` are those of its line. */
export type Entry = Content & {offset: number; end: number};

export function listParts(content: Message['content']): Part[] {
	return [content ?? []].flat().map(part => (typeof part === 'string' ? {text: part} : part));
}

export const joinText = (content: Message['content']) =>
	listParts(content)
		.flatMap(part => (part.thought ? [] : (part.text ?? [])))
		.join('');

export const parseTime = ({timestamp = ''}: {timestamp?: string}) => Date.parse(timestamp) || 0;

/** An older form lists messages in one place. */
function listMessages({messages = []}: {messages?: (Message | undefined)[]}): Content[] {
	return messages.map(message => (message ? {kind: 'message', message} : {kind: 'damage'}));
}

function parseLine(json: string | undefined): Content[] {
	if (json?.trim() === '') return [];
	const line = json === undefined ? undefined : parseJson(json, lineSchema);
	if (!line) return [{kind: 'damage'}];
	if ('type' in line) return [{kind: 'message', message: line}];
	if ('$rewindTo' in line) return [{kind: 'change', rewindTo: line.$rewindTo}];
	if ('$patch' in line) return [{kind: 'change', removeIds: line.$patch.removeIds}];
	if ('$set' in line && line.$set.lastUpdated && !line.$set.sessionId && !line.$set.messages) return [{kind: 'stamp'}];
	if ('$set' in line) return line.$set.sessionId ? [{kind: 'reopened'}] : listMessages(line.$set);
	if (!('sessionId' in line)) return [];
	return [{kind: 'header', id: line.sessionId, isSubagent: line.kind === 'subagent'}, ...listMessages(line)];
}

/** Older releases keep a conversation as one JSON value, which they write whole at each change. */
export const isWholeJson = (path: string) => path.endsWith('.json');

const longestString = 1024 * 1024;
const largestWholeJson = 64 * 1024 * 1024;

/** A message has no line of its own here, so its offset is where its id stands. */
function* readWholeJson(path: string, from: number): Generator<Entry> {
	const fits = (tryStat(path)?.size ?? 0) <= largestWholeJson;
	const bytes = fits ? readFileSync(path) : undefined;
	let offset = 0;
	for (const content of parseLine(bytes && abridged(bytes, longestString))) {
		if (content.kind === 'message') offset = Math.max(offset, bytes?.indexOf(content.message.id, offset) ?? 0);
		if (offset >= from) yield {...content, offset, end: offset};
	}
}

/** The entries from a byte offset on. Started inside a line, it reports that line as damage. */
export function* readEntries(path: string, from = 0): Generator<Entry> {
	if (isWholeJson(path)) return yield* readWholeJson(path, from);
	for (const {bytes, start: offset, end} of readRawLines(path, from)) {
		for (const content of parseLine(bytes && abridged(bytes, longestString))) yield {...content, offset, end};
	}
}

export function readHeader(path: string) {
	const [first] = readEntries(path);
	return first?.kind === 'header' ? first : undefined;
}
