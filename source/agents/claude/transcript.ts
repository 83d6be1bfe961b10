// The format of transcripts is undocumented and changes between releases. This file alone knows it.
import {join} from 'node:path';
import * as z from 'zod/mini';
import {attempt, listFolder, parseJson, tryStat} from '../../system/files.js';
import {type Line, readLines} from '../json-lines.js';
import type {Transcript} from '../transcript.js';

const maybe = <T>(schema: z.ZodMiniType<T>) => z.catch(z.optional(schema), undefined);
const [text, flag, number] = [maybe(z.string()), maybe(z.boolean()), maybe(z.number())];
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

type Entry = z.infer<typeof entrySchema>;
type Block = z.infer<typeof blockSchema>;

/** `unfinished` covers a command that was refused, interrupted, or sent to the background. */
export type Outcome = 'passed' | 'failed' | 'unfinished';

type Happening =
	| {kind: 'prompt' | 'notice' | 'reply' | 'summary'; text: string}
	| {kind: 'usage'; tokens: number}
	| {kind: 'call'; id: string; tool: string; input: z.infer<typeof inputSchema>}
	| {
			kind: 'result';
			id: string;
			text: string;
			outcome: Outcome;
			exitCode?: number;
			outputFile?: string;
			taskId?: string;
	  }
	| {kind: 'damage'};

export type TranscriptEvent = Happening & {
	at: number;
	/** The byte offset of its line. */
	offset: number;
	bySubagent?: boolean;
	where?: {cwd?: string; branch?: string; headless: boolean};
};

function resultOf(
	{tool_use_id: id = '', content = '', is_error: failed}: Block,
	{toolUseResult: more}: Entry,
): Happening {
	const text = typeof content === 'string' ? content : content.map(part => part.text ?? '').join('\n');
	const code = failed ? /^(?:Error: )?Exit code (\d+)/.exec(text)?.[1] : undefined;
	const refused =
		failed && !code && /^(The user |Claude requested|Permission|<tool_use_error>|\[Request interrupted)/.test(text);
	// Claude Code reports some exit codes above zero, such as grep's, as no error.
	const finished = failed || more?.returnCodeInterpretation ? 'failed' : 'passed';
	const outcome = refused || more?.interrupted || more?.backgroundTaskId ? 'unfinished' : finished;
	const exitCode = outcome === 'passed' ? 0 : code ? Number(code) : undefined;
	return {kind: 'result', id, text, outcome, exitCode, outputFile: more?.persistedOutputPath, taskId: more?.task?.id};
}

function userText(text: string, entry: Entry): Happening {
	if (entry.isCompactSummary) return {kind: 'summary', text};
	const head = text.slice(0, 5000).trimStart();
	// A skill or a user's own command starts so. Built-in ones, such as /model, start with their name.
	if (head.startsWith('<command-message>')) {
		return {
			kind: 'prompt',
			text: ['name', 'args'].map(tag => new RegExp(`<command-${tag}>([^<]*)`).exec(head)?.[1] ?? '').join(' '),
		};
	}
	const notTyped =
		/^(<(local-)?command-|<task-notification|<system-reminder|<bash-|<ide_|\[Request interrupted|Caveat: The messages)/;
	return {kind: entry.isMeta || notTyped.test(head) ? 'notice' : 'prompt', text};
}

function* happeningsOf(entry: Entry): Generator<Happening> {
	const {content, usage} = entry.message;
	const blocks: Block[] = typeof content === 'string' ? [{type: 'text', text: content}] : content;
	for (const block of blocks) {
		if (block.type === 'tool_use')
			yield {kind: 'call', id: block.id ?? '', tool: block.name ?? '', input: block.input ?? {}};
		else if (block.type === 'tool_result') yield resultOf(block, entry);
		else if (!block.text?.trim() || entry.isApiErrorMessage) continue;
		else yield entry.type === 'user' ? userText(block.text, entry) : {kind: 'reply', text: block.text};
	}
	const tokens = Object.values(usage ?? {}).reduce<number>((sum, part) => sum + (part ?? 0), 0);
	if (tokens > 0) yield {kind: 'usage', tokens};
}

const typeSchema = z.object({type: text, data: maybe(z.object({type: text, message: z.optional(z.unknown())}))});

function* eventsOn({text: line, start: offset}: Line): Generator<TranscriptEvent> {
	if (line?.trim() === '') return;
	const raw: unknown = attempt(() => JSON.parse(line?.trim() ?? ''));
	const outer = typeSchema.safeParse(raw).data;
	// Some releases relay a subagent's messages inside progress records.
	const relayed = outer?.data?.type === 'agent_progress';
	if (outer && !relayed && outer.type !== 'user' && outer.type !== 'assistant') return;
	const entry = entrySchema.safeParse(relayed ? outer?.data?.message : raw).data;
	if (!entry) {
		if (!relayed) yield {kind: 'damage', at: 0, offset};
		return;
	}
	const where = {cwd: entry.cwd, branch: entry.gitBranch, headless: entry.entrypoint?.startsWith('sdk') === true};
	const common = {at: Date.parse(entry.timestamp ?? '') || 0, offset, bySubagent: relayed || entry.isSidechain, where};
	for (const happening of happeningsOf(entry)) yield Object.assign(happening, common);
}

/** What happened in a conversation, as a stream. Started inside a line, it reports that line as damage. */
export function* readEvents(path: string, from = 0, longestText?: number): Generator<TranscriptEvent> {
	for (const line of readLines(path, from, longestText)) yield* eventsOn(line);
}

export function subagentTranscripts(path: string): string[] {
	const folder = join(path.replace(/\.jsonl$/, ''), 'subagents');
	return listFolder(folder)
		.filter(name => name.endsWith('.jsonl'))
		.map(name => join(folder, name));
}

/** The last event of the main conversation that passes, looked for in ever longer ends of the file. */
export function lastEvent(path: string, passes: (event: TranscriptEvent) => boolean): TranscriptEvent | undefined {
	const size = tryStat(path)?.size ?? 0;
	for (let span = 32 * 1024; size > 0 && span <= 8 * 1024 * 1024; span *= 4) {
		let last: TranscriptEvent | undefined;
		for (const event of readEvents(path, Math.max(0, size - span)))
			if (!event.bySubagent && passes(event)) last = event;
		if (last || span >= size) return last;
	}
	return undefined;
}

/** For each mark that is there: it has `arrived`, as a prompt or within a turn, or is only `held` in Claude's queue. */
export function findMarks(path: string, marks: readonly string[]): Map<string, 'arrived' | 'held'> {
	const found = new Map<string, 'arrived' | 'held'>();
	const sought = marks.map(mark => ({mark, inJson: JSON.stringify(mark).slice(1, -1)}));
	for (const line of readLines(path)) {
		const {text = ''} = line;
		const present = sought.filter(({inJson}) => text.includes(inJson));
		if (present.length === 0) continue;
		const type = parseJson(text, typeSchema)?.type;
		const said = [...eventsOn(line)].flatMap(event =>
			event.kind === 'prompt' || event.kind === 'notice' ? event.text : [],
		);
		for (const {mark} of present) {
			if (type === 'attachment' || said.some(words => words.includes(mark))) found.set(mark, 'arrived');
			else if (type === 'queue-operation' && !found.has(mark)) found.set(mark, 'held');
		}
	}
	return found;
}

export const openTranscript = (path: string): Transcript => ({
	path,
	events: from => readEvents(path, from),
	lastEvent: passes => lastEvent(path, passes),
	findMarks: marks => findMarks(path, marks),
});
