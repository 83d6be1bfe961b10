// The format of transcripts is undocumented and changes between releases, so a field of another shape reads as absent.
import * as z from 'zod/mini';
import {attempt, parseJson} from '../../system/files.js';

const maybe = <T>(schema: z.ZodMiniType<T>) => z.catch(z.optional(schema), undefined);
const text = maybe(z.string());
const flag = maybe(z.boolean());
const number = maybe(z.number());
const todoSchema = z.object({content: z.string(), status: z.string()});
const inputSchema = z.object({
	command: text,
	file_path: text,
	notebook_path: text,
	todos: maybe(z.array(todoSchema)),
	subject: text,
	taskId: text,
	status: text,
});

const blockSchema = z.object({
	type: z.string(),
	text,
	id: text,
	name: text,
	input: maybe(inputSchema),
	tool_use_id: text,
	is_error: flag,
	content: maybe(z.union([z.string(), z.array(z.object({text}))])),
});

const entrySchema = z.object({
	type: z.enum(['user', 'assistant']),
	timestamp: text,
	cwd: text,
	gitBranch: text,
	entrypoint: text,
	isMeta: flag,
	isSidechain: flag,
	isCompactSummary: flag,
	isApiErrorMessage: flag,
	message: z.object({
		content: z.union([z.string(), z.array(blockSchema)]),
		usage: maybe(
			z.object({
				input_tokens: number,
				output_tokens: number,
				cache_read_input_tokens: number,
				cache_creation_input_tokens: number,
			}),
		),
	}),
	toolUseResult: maybe(
		z.object({
			interrupted: flag,
			backgroundTaskId: text,
			persistedOutputPath: text,
			returnCodeInterpretation: text,
			task: maybe(z.object({id: z.string()})),
		}),
	),
});

export type Entry = z.infer<typeof entrySchema>;
export type Block = z.infer<typeof blockSchema>;

const recordSchema = z.object({type: text, data: maybe(z.object({type: text, message: z.optional(z.unknown())}))});

export const parseRecordType = (line: string) => parseJson(line, recordSchema)?.type;

/** The message on one line of a transcript; nothing for a record of another kind. A line that was too long is damage. */
export function parseEntry(line: string | undefined): Entry | 'damage' | undefined {
	if (line === undefined) return 'damage';
	const trimmed = line.trim();
	if (trimmed === '') return undefined;
	const json: unknown = attempt(() => JSON.parse(trimmed));
	const record = recordSchema.safeParse(json).data;
	if (!record) return 'damage';
	// Some releases relay a subagent's messages inside progress records.
	if (record.data?.type === 'agent_progress') {
		const relayed = entrySchema.safeParse(record.data.message).data;
		return relayed && {...relayed, isSidechain: true};
	}
	if (record.type !== 'user' && record.type !== 'assistant') return undefined;
	return entrySchema.safeParse(json).data ?? 'damage';
}

export function listBlocks({message: {content}}: Entry): Block[] {
	return typeof content === 'string' ? [{type: 'text', text: content}] : content;
}
