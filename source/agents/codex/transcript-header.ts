// A rollout's first line, which says whose it is and what it goes on from.
import * as z from 'zod/mini';
import {attempt, parseJson, readRange} from '../../system/files.js';
import {readLines} from '../../system/json-lines.js';
import {listNeighbours, parseRolloutPath} from './transcript-paths.js';

const lenient = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.optional(schema), undefined);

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
