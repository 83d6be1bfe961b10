// The lines of a rollout. Codex saves a turn's items in one of two forms: `UserMessage` is today's, and `user_message` the older.
import * as z from 'zod/mini';
import {attempt, parseJson, readRange} from '../../../system/files.js';
import {abridged, readLines} from '../../../system/json-lines.js';
import {listNeighbours, parseRolloutPath} from './paths.js';

const lenient = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.optional(schema), undefined);
const text = lenient(z.string());
const count = z.catch(z.number().check(z.nonnegative()), 0);

/** A text, or parts of which some are text. */
const parts = z.union([z.string(), z.array(z.object({type: text, text}))]);

const joinParts = (given: z.infer<typeof parts>) =>
	typeof given === 'string' ? given : given.flatMap(part => part.text ?? []).join('\n');

const content = z.pipe(parts, z.transform(joinParts));

const tokens = z.object({
	input_tokens: count,
	cached_input_tokens: count,
	cache_write_input_tokens: count,
	output_tokens: count,
	total_tokens: count,
});

const anyList = z.catch(z.array(z.unknown()), []);
const changes = z.record(z.string(), z.object({move_path: text}));
const call = {call_id: z.string(), name: z.string(), namespace: text};
const output = {call_id: text, output: z.catch(content, '')};

const shapes = {
	turn_context: {cwd: text, model: text, effort: text},
	compacted: {message: text},
	'retained_context verified_answer': {
		call_id: text,
		questions: z.array(z.object({question: z.string(), answer: z.string()})),
	},
	'event_msg task_started': {},
	'event_msg task_complete': {
		error: lenient(z.object({message: z.string(), codex_error_info: z.optional(z.unknown())})),
	},
	'event_msg turn_aborted': {},
	'event_msg thread_rolled_back': {num_turns: count},
	'event_msg token_count': {
		info: lenient(
			z.object({total_token_usage: tokens, last_token_usage: tokens, model_context_window: lenient(z.number())}),
		),
	},
	'event_msg user_message': {message: z.string(), images: anyList, local_images: anyList},
	'event_msg agent_message': {message: z.string()},
	'event_msg patch_apply_end': {success: z.boolean(), changes},
	'item UserMessage': {content: parts},
	'item AgentMessage': {content},
	'item Plan': {text: z.string()},
	'item FileChange': {status: text, changes},
	'item CommandExecution': {
		id: z.string(),
		command: z.array(z.string()),
		cwd: text,
		source: text,
		status: text,
		exit_code: lenient(z.number()),
		aggregated_output: text,
	},
	'response_item message': {role: z.string(), content},
	'response_item reasoning': {},
	'response_item function_call': {...call, arguments: z.string()},
	'response_item custom_tool_call': {...call, input: z.string()},
	'response_item local_shell_call': {call_id: z.string(), action: z.object({command: z.array(z.string())})},
	'response_item function_call_output': output,
	'response_item custom_tool_call_output': output,
};

type Kind = keyof typeof shapes;

type Stamp = {at: number; ordinal?: number};

export type RecordOf<Each extends Kind> = Each extends Kind
	? {kind: Each} & Stamp & z.infer<z.ZodMiniObject<(typeof shapes)[Each], z.core.$strip>>
	: never;

export type RolloutRecord = RecordOf<Kind>;

const schemas = new Map<string, z.ZodMiniType<object>>(
	Object.entries(shapes).map(([kind, shape]) => [kind, z.object(shape)]),
);

const lineSchema = z.object({timestamp: text, ordinal: lenient(z.number()), type: z.string(), payload: z.unknown()});
const typeSchema = z.object({type: text, item: lenient(z.looseObject({type: z.string()}))});

/** Most of a rollout's bytes are instructions, tools and settings, which are not worth parsing. */
const unusedLine =
	/^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?:session_meta|world_state|token_usage_record|\w+","payload":\{"type":"(?:additional_tools|thread_settings_applied))"/;

const closingBrace = 0x7d;

/** Nothing, for a line that Forkline has no use for. Of a string over `longest` bytes, the two ends are kept. */
export function parseRecord(bytes: Buffer | undefined, longest = 1024 * 1024): RolloutRecord | 'damage' | undefined {
	if (!bytes) return 'damage';
	if (bytes.length === 0) return undefined;
	if (bytes.at(-1) === closingBrace && unusedLine.test(bytes.toString('latin1', 0, 160))) return undefined;
	const line = attempt(() => lineSchema.safeParse(JSON.parse(abridged(bytes, longest))).data);
	if (!line) return 'damage';
	const {type, item} = typeSchema.safeParse(line.payload).data ?? {};
	const isItem = type === 'item_completed' && item !== undefined;
	const kind = isItem ? `item ${item.type}` : [line.type, type].filter(Boolean).join(' ');
	const parsed = schemas.get(kind)?.safeParse(isItem ? item : line.payload);
	if (!parsed) return undefined;
	if (!parsed.success) return 'damage';
	const stamp = {kind, at: Date.parse(line.timestamp ?? '') || 0, ordinal: line.ordinal};
	return Object.assign(parsed.data, stamp) as RolloutRecord;
}

/** What was submitted as a prompt. Codex's own context has the user's role too, but is never saved in these forms. */
export function findPromptText(record: RolloutRecord): string | undefined {
	if (record.kind === 'item UserMessage') return joinParts(record.content);
	return record.kind === 'event_msg user_message' ? record.message : undefined;
}

export function countImages(record: RolloutRecord): number {
	if (record.kind === 'event_msg user_message') return record.images.length + record.local_images.length;
	if (record.kind !== 'item UserMessage' || typeof record.content === 'string') return 0;
	return record.content.filter(({type}) => type === 'image' || type === 'local_image').length;
}

export function findReplyText(record: RolloutRecord): string | undefined {
	if (record.kind === 'item AgentMessage') return record.content;
	if (record.kind === 'item Plan') return record.text;
	return record.kind === 'event_msg agent_message' ? record.message : undefined;
}

const apiErrorSchema = z.object({error: z.object({message: z.string()})});

/** Codex passes some of the API's errors on as they came, in JSON. */
export function describeError(message: string): string {
	return attempt(() => apiErrorSchema.parse(JSON.parse(message)).error.message) ?? message;
}

/** A rollout's first line, which says whose it is and what it goes on from. */
const headerSchema = z.object({
	type: z.literal('session_meta'),
	payload: z.object({
		id: z.string(),
		timestamp: lenient(z.string()),
		cwd: z.string(),
		/** For a subagent, this is the conversation at the top. */
		session_id: lenient(z.string()),
		forked_from_id: lenient(z.string()),
		/** `cli`, `vscode`, `exec` or `mcp`; an object for a subagent. */
		source: z.optional(z.unknown()),
		model_provider: lenient(z.string()),
		git: lenient(z.object({branch: lenient(z.string())})),
		/** Its `thread_id` is the id of a rollout. */
		history_base: lenient(z.object({thread_id: z.string(), end_byte_offset: z.number()})),
		/** The records before this one are a copy of the parent's. */
		subagent_history_start_ordinal: lenient(z.number()),
	}),
});

export type Header = z.infer<typeof headerSchema>['payload'];

export function readHeader(path: string): Header | undefined {
	return attempt(() => {
		const [line] = readLines(path, 0, 4096);
		return parseJson(line?.text ?? '', headerSchema)?.payload;
	});
}

/** Only the ids, the folder and the source. They come before many kilobytes of instructions, which are not read. */
export function readHeaderStart(path: string): Header | undefined {
	const start = attempt(() => readRange(path, 0, 2048).toString()) ?? '';
	const end = start.indexOf(',"base_instructions":');
	const header = end < 0 ? undefined : parseJson(`${start.slice(0, end)}}}`, headerSchema)?.payload;
	return header?.source === undefined ? readHeader(path) : header;
}

/** Whether a script or another agent, and no person, holds the conversation. */
export const isHeadless = ({source}: Header) =>
	source === 'exec' || source === 'mcp' || (typeof source === 'object' && source !== null && !('custom' in source));

/** The start of another rollout, up to the byte `end`. It has no `path` if that rollout is gone. */
export type InheritedPart = {path?: string; end: number};

/** A fork or a rewind copies nothing, and points at what came before. These are those parts, oldest first. */
export function listInheritedParts(path: string): InheritedPart[] {
	const parts: InheritedPart[] = [];
	const seen = new Set([path]);
	for (let base = readHeader(path)?.history_base; base; ) {
		const {thread_id: wanted, end_byte_offset: end} = base;
		const found = listNeighbours(path).find(each => each.id === wanted && !seen.has(each.path))?.path;
		parts.unshift({path: found, end});
		if (!found) break;
		seen.add(found);
		base = readHeader(found)?.history_base;
	}
	return parts;
}

/** The rollouts of a conversation's subagents, at any depth. */
export function listSubagentFiles(path: string): string[] {
	const thread = parseRolloutPath(path)?.thread;
	if (!thread) return [];
	const younger = listNeighbours(path).filter(each => each.thread > thread);
	return younger.map(each => each.path).filter(each => readHeaderStart(each)?.session_id === thread);
}
