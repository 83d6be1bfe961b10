import {join} from 'node:path';
import {setNewest} from '../../system/bounded-map.js';
import {listFolder, tryStat} from '../../system/files.js';
import {type Line, readLines} from '../../system/json-lines.js';
import type {Circumstances, Happening, Transcript, TranscriptEvent} from '../transcript.js';
import {type Block, type Entry, listBlocks, parseEntry, parseRecordType} from './transcript-entry.js';
import {decodeSpeech} from './transcript-speech.js';
import {decodeCall, decodeResult} from './transcript-tools.js';

/** One pass over a file. `openCalls` are the tool calls, by id, whose results are still to come. */
type Reading = {path: string; openCalls: Map<string, Block>};

function decodeBlock(block: Block, entry: Entry, offset: number, {path, openCalls}: Reading) {
	const happenings: (Happening | undefined)[] = [];
	if (block.type === 'tool_use') {
		setNewest(openCalls, block.id ?? '', block);
		happenings.push({kind: 'call'}, decodeCall(block));
	} else if (block.type === 'tool_result') {
		const id = block.tool_use_id ?? '';
		const call = openCalls.get(id);
		openCalls.delete(id);
		happenings.push({kind: 'result'}, call && decodeResult(call, {block, entry, path, offset}));
	} else {
		happenings.push(decodeSpeech(block, entry));
	}
	return happenings;
}

function countTokens({message: {usage = {}}}: Entry): number {
	return Object.values(usage).reduce<number>((sum, tokens) => sum + (tokens ?? 0), 0);
}

function decodeLine({text, start: offset}: Line, reading: Reading): TranscriptEvent[] {
	const entry = parseEntry(text);
	if (!entry) return [];
	if (entry === 'damage') return [{kind: 'damage', at: 0, offset}];
	const circumstances: Circumstances = {
		at: Date.parse(entry.timestamp ?? '') || 0,
		offset,
		bySubagent: entry.isSidechain,
		where: {cwd: entry.cwd, branch: entry.gitBranch, headless: entry.entrypoint?.startsWith('sdk') === true},
	};
	const events: TranscriptEvent[] = [];
	for (const block of listBlocks(entry)) {
		for (const happening of decodeBlock(block, entry, offset, reading))
			if (happening) events.push(Object.assign(happening, circumstances));
	}
	const tokens = countTokens(entry);
	if (tokens > 0) events.push({kind: 'usage', tokens, ...circumstances});
	return events;
}

/** What happened in a conversation, as a stream. Started inside a line, it reports that line as damage. */
export function* readEvents(path: string, from = 0): Generator<TranscriptEvent> {
	const reading: Reading = {path, openCalls: new Map()};
	for (const line of readLines(path, from)) yield* decodeLine(line, reading);
}

/** Each subagent of `<id>.jsonl` has a transcript of its own in `<id>/subagents/`. */
function* readSubagentEvents(path: string): Generator<TranscriptEvent> {
	const folder = join(path.replace(/\.jsonl$/, ''), 'subagents');
	const names = listFolder(folder).filter(name => name.endsWith('.jsonl'));
	for (const name of names) {
		for (const event of readEvents(join(folder, name))) yield Object.assign(event, {bySubagent: true});
	}
}

const shortestEnd = 32 * 1024;
const longestEnd = 8 * 1024 * 1024;

/** The last event of the main conversation that passes, looked for in ever longer ends of the file. */
function findLastEvent(path: string, passes: (event: TranscriptEvent) => boolean): TranscriptEvent | undefined {
	const size = tryStat(path)?.size;
	if (!size) return undefined;
	for (let length = shortestEnd; length <= longestEnd; length *= 4) {
		let last: TranscriptEvent | undefined;
		for (const event of readEvents(path, Math.max(0, size - length)))
			if (!event.bySubagent && passes(event)) last = event;
		if (last || length >= size) return last;
	}
	return undefined;
}

/** For each mark that is there: it has `arrived`, as a prompt or within a turn, or is only `held` in Claude's queue. */
export function findMarks(path: string, marks: readonly string[]): Map<string, 'arrived' | 'held'> {
	const found = new Map<string, 'arrived' | 'held'>();
	const reading: Reading = {path, openCalls: new Map()};
	const sought = marks.map(mark => ({mark, inJson: JSON.stringify(mark).slice(1, -1)}));
	for (const line of readLines(path)) {
		const {text = ''} = line;
		const present = sought.filter(({inJson}) => text.includes(inJson));
		if (present.length === 0) continue;
		const type = parseRecordType(text);
		const toldToModel = decodeLine(line, reading).flatMap(event =>
			event.kind === 'prompt' || event.kind === 'notice' ? event.text : [],
		);
		for (const {mark} of present) {
			if (type === 'attachment' || toldToModel.some(words => words.includes(mark))) found.set(mark, 'arrived');
			else if (type === 'queue-operation' && !found.has(mark)) found.set(mark, 'held');
		}
	}
	return found;
}

export const openTranscript = (path: string): Transcript => ({
	path,
	agent: 'claude',
	speaker: 'Claude',
	events: from => readEvents(path, from),
	subagentEvents: () => readSubagentEvents(path),
	lastEvent: passes => findLastEvent(path, passes),
	findMarks: marks => findMarks(path, marks),
});
