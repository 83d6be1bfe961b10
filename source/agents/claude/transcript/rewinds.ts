// What the user took back. Claude Code's records form a tree, and a rewind leaves the old branch in the file. The tree
// also forks at parallel tool calls and where two processes share a transcript, and it breaks at a damaged line. So
// nothing is dropped for being off the last branch: only a prompt whose place was taken goes, with what grew from it.
import {basename, join} from 'node:path';
import * as z from 'zod/mini';
import {listFolder, readJson} from '../../../system/files.js';
import {abridged, readRawLines, searchEnds} from '../../../system/json-lines.js';
import {hashId} from '../../../system/seen-ids.js';
import type {Span} from '../../transcript.js';
import {homeOfTranscript} from '../home.js';
import {decodeJson, flag, makeParser, maybe, text} from './records.js';

const parseRecord = makeParser(
	z.object({
		type: text,
		subtype: text,
		uuid: text,
		parentUuid: maybe(z.nullable(z.string())),
		logicalParentUuid: text,
		timestamp: text,
		version: text,
		isSidechain: flag,
		isMeta: flag,
		isCompactSummary: flag,
		explicit: flag,
		origin: maybe(z.object({kind: text})),
		attachment: maybe(z.object({type: text})),
		compactMetadata: maybe(z.object({messagesSummarized: maybe(z.number())})),
		message: maybe(z.object({content: maybe(z.array(z.object({type: text})))})),
	}),
);

type TreeRecord = NonNullable<ReturnType<typeof parseRecord>> & Span;

const bulkHead = /^\{"parentUuid":"([\w-]+)","isSidechain":false,.*?"(?:role":"(assistant)|type":"tool_result)"/;
const idField = Buffer.from('uuid":"');

/** Most bytes are replies and tools' results, of which only the place matters. That is found without decoding them. */
function skim(bytes: Buffer): Omit<TreeRecord, keyof Span> | undefined {
	const [, parentUuid, assistant] = bulkHead.exec(bytes.toString('latin1', 0, 400)) ?? [];
	const at = parentUuid ? bytes.indexOf(idField) + idField.length : 0;
	if (at < idField.length || bytes.includes(idField, at)) return undefined;
	const uuid = bytes.toString('latin1', at, bytes.indexOf('"', at));
	return {
		parentUuid,
		uuid,
		type: assistant ?? 'user',
		message: assistant ? undefined : {content: [{type: 'tool_result'}]},
	};
}

function* readTree(path: string, from: number): Generator<TreeRecord> {
	for (const {bytes, start, end} of readRawLines(path, from)) {
		if (!bytes?.includes('parentUuid"') && !bytes?.includes('last-prompt"')) continue;
		const record = skim(bytes) ?? parseRecord(decodeJson(abridged(bytes, 64 * 1024)));
		if (record && !record.isSidechain) yield Object.assign(record, {start, end});
	}
}

const isResult = ({message}: TreeRecord) => message?.content?.some(({type}) => type === 'tool_result');

/** Whether a rewind can go back to just before this record. */
const isSubmitted = (record: TreeRecord) =>
	record.type === 'user' ? !isResult(record) && !record.isCompactSummary : record.attachment?.type === 'queued_command';

/** The first release that was seen to follow each rewind with an `explicit` record. */
const marksRewindsFrom = '2.1.358';

const isOlder = (version = '') => version.localeCompare(marksRewindsFrom, 'en', {numeric: true}) < 0;

/** The record `by` took the place of the record `root`. Both are indexes. */
type Cut = {root: number; by: number};

const none = -1;

/** A few numbers for each record, in the order of the file. */
class Tree {
	private readonly indexes = new Map<number, number>();
	private readonly parents: number[] = [];
	private readonly starts: number[] = [];
	private readonly submitted: number[] = [];
	/** The last thing that was submitted after each record; under `none`, at the very beginning. */
	private readonly submittedAfter = new Map<number, number>();
	private readonly cuts: Cut[] = [];
	/** A second process that goes on from an earlier record looks like a rewind, but for the mark that follows one. */
	private unmarked: Cut | undefined;
	private hasLeafRecords = false;
	private lastReply = none;
	/** It forks, or a record goes on from one that this reading has not met. */
	mayHaveRewind = false;

	add(record: TreeRecord): void {
		if (record.type === 'last-prompt') this.readLeafRecord(record);
		const id = record.uuid && hashId(record.uuid);
		if (!id || this.indexes.has(id)) return;
		const index = this.parents.length;
		const parent = this.findParent(record);
		this.indexes.set(id, index);
		this.parents.push(parent ?? none);
		this.starts.push(record.start);
		if (record.type === 'assistant') {
			this.lastReply = index;
			this.unmarked = undefined;
			return;
		}
		if (isResult(record)) return;
		if (index > 0 && (parent ?? none) === none) this.mayHaveRewind = true;
		if (isSubmitted(record)) this.submitted.push(index);
		if (parent === undefined) return;
		const root = this.submittedAfter.get(parent);
		if (root !== undefined) this.readFork(record, {root, by: index}, parent);
		if (isSubmitted(record)) this.submittedAfter.set(parent, index);
	}

	/** Nothing, if the parent is lost. */
	private findParent({parentUuid, logicalParentUuid, compactMetadata, subtype}: TreeRecord): number | undefined {
		// "Summarize from here" goes on from an earlier record, but what it summarizes stands.
		if (compactMetadata?.messagesSummarized !== undefined) return this.parents.length - 1;
		const id = parentUuid ?? logicalParentUuid;
		if (id) return this.indexes.get(hashId(id));
		return parentUuid === null && subtype !== 'compact_boundary' ? none : undefined;
	}

	private readFork(record: TreeRecord, cut: Cut, parent: number): void {
		this.mayHaveRewind = true;
		const needsMark = this.hasLeafRecords && !isOlder(record.version);
		// Older releases also start a new tree in the same file after a compaction or a `/clear`.
		const mayBeNewTree = parent === none && this.lastReply > cut.root;
		if (needsMark || mayBeNewTree || record.type !== 'user' || !isSubmitted(record)) this.unmarked = cut;
		else this.cuts.push(cut);
	}

	private readLeafRecord({explicit}: TreeRecord): void {
		this.hasLeafRecords = true;
		if (!explicit || !this.unmarked) return;
		this.cuts.push(this.unmarked);
		this.unmarked = undefined;
	}

	listTakenBack(): Span[] {
		const {parents, starts} = this;
		const lastSubmitted = new Int32Array(parents.length);
		for (const index of this.submitted) lastSubmitted[index] = index;
		for (let index = parents.length - 1; index > 0; index--) {
			const parent = parents[index] ?? none;
			if (parent !== none) lastSubmitted[parent] = Math.max(lastSubmitted[parent] ?? 0, lastSubmitted[index] ?? 0);
		}
		const isGone = new Uint8Array(parents.length);
		// A branch that the user went on with afterwards was not given up.
		for (const {root, by} of this.cuts) if ((lastSubmitted[root] ?? 0) < by) isGone[root] = 1;

		const spans: Span[] = [];
		for (const [index, parent] of parents.entries()) {
			if (isGone[parent]) isGone[index] = 1;
			if (!isGone[index]) continue;
			const end = starts[index + 1] ?? Number.POSITIVE_INFINITY;
			const last = spans.at(-1);
			if (last && isGone[index - 1]) last.end = end;
			else spans.push({start: starts[index] ?? 0, end});
		}
		return spans;
	}
}

function growTree(path: string, from: number): Tree {
	const tree = new Tree();
	for (const record of readTree(path, from)) tree.add(record);
	return tree;
}

const parentField = /^"parentUuid": ?(null|"[^"]*")/;

/** Whether anything shares its parent with something that was submitted. This decodes no line, and so is quick. */
function mayHaveFork(path: string): boolean {
	const taken = new Set<number>();
	for (const {bytes} of readRawLines(path)) {
		const at = bytes?.indexOf('"parentUuid"') ?? -1;
		if (!bytes || at < 0) continue;
		const parent = hashId(parentField.exec(bytes.toString('latin1', at, at + 80))?.[1] ?? '');
		// A compaction has no parent, as the first prompt has none, so it always leads to a closer look.
		if (taken.has(parent)) return true;
		if (bulkHead.test(bytes.toString('latin1', 0, 400))) continue;
		const isFromUser = bytes.includes('"user"') && !bytes.includes('"tool_use_id"');
		if (isFromUser || taken.size === 0 || bytes.includes('"queued_command"')) taken.add(parent);
	}
	return false;
}

function listRewound(path: string, from: number): Span[] {
	if (from > 0 && !growTree(path, from).mayHaveRewind) return [];
	return mayHaveFork(path) ? growTree(path, 0).listTakenBack() : [];
}

/** The typed prompt that a transcript ends with, if nothing has come of it. */
function findUnanswered(path: string): TreeRecord | undefined {
	const isStep = ({type, uuid, isMeta, subtype}: TreeRecord) =>
		uuid !== undefined && type !== 'attachment' && !isMeta && subtype !== 'api_error';
	const last = searchEnds(path, from => {
		let found: TreeRecord | undefined;
		for (const record of readTree(path, from)) if (isStep(record)) found = record;
		return found;
	});
	return last?.type === 'user' && last.origin?.kind === 'human' ? last : undefined;
}

const processSchema = z.object({
	sessionId: z.string(),
	status: z.string(),
	promptedAt: z.number(),
	statusUpdatedAt: z.number(),
});

/** Claude Code saves a reply up to this long after it has become idle. */
const savingDelay = 300;

/** Esc before any answer writes nothing, so until the next prompt only the process shows it, by being idle. */
function findWithdrawn(path: string): TreeRecord | undefined {
	const home = homeOfTranscript(path);
	const prompt = home && findUnanswered(path);
	if (!prompt) return undefined;
	const at = Date.parse(prompt.timestamp ?? '');
	const folder = join(home, 'sessions');
	const isWithdrawn = listFolder(folder).some(name => {
		const process = name.endsWith('.json') ? readJson(join(folder, name), processSchema) : undefined;
		if (process?.sessionId !== basename(path, '.jsonl') || process.status !== 'idle') return false;
		const {promptedAt, statusUpdatedAt: idleAt} = process;
		return Math.abs(promptedAt - at) < 5000 && idleAt > at && idleAt + savingDelay < Date.now();
	});
	return isWithdrawn ? prompt : undefined;
}

/** The spans that were taken back. Those that end before `from` may be left out. */
export function listTakenBack(path: string, from: number): Span[] {
	const withdrawn = findWithdrawn(path);
	return [...listRewound(path, from), ...(withdrawn ? [{start: withdrawn.start, end: withdrawn.end}] : [])];
}

/** The record at which a conversation now ends, if a plain `--resume` would go past that. */
export const findStandingEnd = (path: string) => findWithdrawn(path)?.parentUuid ?? undefined;
