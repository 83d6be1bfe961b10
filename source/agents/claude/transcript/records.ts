// The format of transcripts is undocumented and changes between releases, so a field of another shape reads as absent.

import * as z from 'zod/mini';
import {restoredMark} from '../../../model/sessions/restored.js';
import {attempt} from '../../../system/files.js';
import {abridged} from '../../../system/json-lines.js';

export const maybe = <T>(schema: z.ZodMiniType<T>) => z.catch(z.optional(schema), undefined);
export const text = maybe(z.string());
export const flag = maybe(z.boolean());
const number = maybe(z.number());
const content = maybe(z.union([z.string(), z.array(z.object({type: text, text}))]));
const origin = maybe(z.object({kind: text, name: text, asUser: maybe(z.boolean())}));

const inputSchema = z.object({
	command: text,
	run_in_background: flag,
	file_path: text,
	notebook_path: text,
	url: text,
	path: text,
	pattern: text,
	old_string: text,
	new_string: text,
	content: text,
	prompt: text,
	query: text,
	todos: maybe(z.array(z.object({content: z.string(), status: z.string()}))),
	subject: text,
	taskId: text,
	status: text,
	plan: text,
	questions: maybe(z.array(z.object({question: z.string()}))),
});

const blockSchema = z.object({
	type: z.string(),
	text,
	id: text,
	name: text,
	input: maybe(inputSchema),
	tool_use_id: text,
	is_error: flag,
	content,
});

const counts = {
	input_tokens: number,
	output_tokens: number,
	cache_read_input_tokens: number,
	cache_creation_input_tokens: number,
};

/** A request in which the server ran tools has an iteration for each time that a model read the conversation. */
const usageSchema = z.object({...counts, iterations: maybe(z.array(z.object({type: text, ...counts})))});

const resultSchema = z.object({
	stdout: text,
	interrupted: flag,
	backgroundTaskId: text,
	persistedOutputPath: text,
	returnCodeInterpretation: text,
	task: maybe(z.object({id: z.string()})),
	plan: text,
	awaitingLeaderApproval: flag,
	answers: maybe(z.record(z.string(), maybe(z.union([z.string(), z.array(z.string())])))),
	annotations: maybe(z.record(z.string(), maybe(z.object({notes: text})))),
	response: text,
});

const everyRecord = {uuid: text, timestamp: text, cwd: text, gitBranch: text, entrypoint: text, isSidechain: flag};

const messageSchema = z.object({
	...everyRecord,
	type: z.enum(['user', 'assistant']),
	origin,
	isMeta: flag,
	isCompactSummary: flag,
	isApiErrorMessage: flag,
	sourceToolUseID: text,
	rowSource: text,
	toolDenialKind: text,
	userFeedback: text,
	message: z.object({content: z.union([z.string(), z.array(blockSchema)]), model: text, usage: maybe(usageSchema)}),
	toolUseResult: maybe(resultSchema),
});

/** Something that waited in the queue, as it was given to the model within a turn; or the `content` that hooks gave it. */
const attachmentSchema = z.object({
	...everyRecord,
	type: z.literal('attachment'),
	attachment: z.object({
		prompt: content,
		commandMode: text,
		isMeta: flag,
		origin,
		content: maybe(z.array(z.string())),
	}),
});

const queueSchema = z.object({
	...everyRecord,
	type: z.literal('queue-operation'),
	operation: text,
	reason: text,
	content,
});

/** A built-in slash command, its output, or the start of a compaction. */
const systemSchema = z.object({
	...everyRecord,
	type: z.literal('system'),
	content,
	compactMetadata: maybe(z.object({postTokens: number})),
});

export type Message = z.infer<typeof messageSchema>;
export type Attachment = z.infer<typeof attachmentSchema>;
export type QueueOperation = z.infer<typeof queueSchema>;
export type SystemRecord = z.infer<typeof systemSchema>;
export type Entry = Message | Attachment | QueueOperation | SystemRecord;
export type Block = z.infer<typeof blockSchema>;

/** A tool's result, with the message that holds it and the place of that message on disk. */
export type ToolResult = {block: Block; entry: Message; path: string; offset: number};

const recordSchema = z.object({
	type: text,
	subtype: text,
	attachment: maybe(z.object({type: text})),
	data: maybe(z.object({type: text, message: z.optional(z.unknown())})),
});

const usesBeforeCompiling = 1000;

/** A compiled schema is faster, but compiling takes longer than a hook's short read, so it waits for a long one. */
export function makeParser<T>(schema: z.ZodMiniType<T>): (json: unknown) => T | undefined {
	let current = schema;
	let uses = 0;
	return json => {
		uses++;
		if (uses === usesBeforeCompiling) current = z.compile(schema);
		return current.safeParse(json).data;
	};
}

const parseRecord = makeParser(recordSchema);
const parseMessage = makeParser(messageSchema);

export const decodeJson = (line: string): unknown => attempt(() => JSON.parse(line));

/** What one line of a transcript holds; nothing for a record of another kind. A line that was too long is damage. */
export function parseEntry(line: string | undefined): Entry | 'damage' | undefined {
	if (line === undefined) return 'damage';
	const trimmed = line.trim();
	if (trimmed === '') return undefined;
	const json = decodeJson(trimmed);
	const record = parseRecord(json);
	if (!record) return 'damage';
	if (record.type === 'user' || record.type === 'assistant') return parseMessage(json) ?? 'damage';
	if (record.type === 'queue-operation') return queueSchema.safeParse(json).data;
	const isRestored = record.attachment?.type === 'hook_additional_context' && trimmed.includes(restoredMark);
	if (record.attachment?.type === 'queued_command' || isRestored) return attachmentSchema.safeParse(json).data;
	if (record.subtype === 'local_command' || record.subtype === 'compact_boundary')
		return systemSchema.safeParse(json).data;
	// Some releases relay a subagent's messages inside progress records.
	if (record.data?.type !== 'agent_progress') return undefined;
	const relayed = parseMessage(record.data.message);
	return relayed && {...relayed, isSidechain: true};
}

export const isMessage = (entry: Entry): entry is Message => entry.type === 'user' || entry.type === 'assistant';

export function listBlocks({message: {content}}: Message): Block[] {
	return typeof content === 'string' ? [{type: 'text', text: content}] : content;
}

/** The text of something that is either a string or blocks. */
export function joinText(content: Block['content'] = ''): string {
	return typeof content === 'string' ? content : content.flatMap(part => part.text ?? []).join('\n');
}

export function countImages(content: string | readonly {type?: string}[] = ''): number {
	return typeof content === 'string' ? 0 : content.filter(({type}) => type === 'image').length;
}

/** How many bytes of one string are read. */
const longest = {words: 1024 * 1024, other: 64 * 1024};

function mayHoldWords(entry: Entry): boolean {
	if (!isMessage(entry) || entry.toolUseResult?.plan || entry.toolUseResult?.answers) return true;
	return listBlocks(entry).some(block => block.text || block.is_error || block.input?.plan);
}

/** Most long lines hold only a tool's bulk, so a line is first read with its long strings cut short. */
export function parseLine(bytes: Buffer | undefined): Entry | 'damage' | undefined {
	if (!bytes) return 'damage';
	const entry = parseEntry(abridged(bytes, longest.other));
	if (bytes.length <= longest.other || typeof entry !== 'object' || !mayHoldWords(entry)) return entry;
	return parseEntry(abridged(bytes, longest.words));
}

export const parseRecordType = (bytes: Buffer) => parseRecord(decodeJson(abridged(bytes, longest.other)))?.type;
