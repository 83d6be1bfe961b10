import {setNewest} from '../../system/bounded-map.js';
import type {RawLine} from '../../system/json-lines.js';
import {SeenIds} from '../../system/seen-ids.js';
import type {Circumstances, Happening, TranscriptEvent} from '../transcript.js';
import {decodeDialog} from './transcript-dialogs.js';
import {
	type Attachment,
	type Block,
	countImages,
	type Entry,
	joinText,
	listBlocks,
	type Message,
	parseLine,
	type SystemRecord,
} from './transcript-entry.js';
import {Queue, type Untold} from './transcript-queue.js';
import {decodeUserRun, findUserCommand} from './transcript-runs.js';
import {decodeUserText, placeWithinTurn, type Speech} from './transcript-speech.js';
import {decodeCall, decodeResult} from './transcript-tools.js';

const modesOfNotices = new Set(['task-notification', 'orphaned-permission', 'bash']);

function decodeUsage({message: {usage, model}}: Message): Happening | undefined {
	// The request's own counts are sums over its iterations, each of which read the whole conversation.
	const last = usage?.iterations?.findLast(({type}) => type === 'message') ?? usage;
	const counts = [
		last?.input_tokens,
		last?.output_tokens,
		last?.cache_read_input_tokens,
		last?.cache_creation_input_tokens,
	];
	const tokens = counts.reduce<number>((sum, each) => sum + (each ?? 0), 0);
	// Claude Code's own replies, such as errors, name a model that does not exist.
	return tokens > 0 ? {kind: 'usage', tokens, model: model === '<synthetic>' ? undefined : model} : undefined;
}

/** Images belong to the first words of their message, or stand alone. */
function withImages(speeches: Speech[], images: number): Speech[] {
	if (images === 0) return speeches;
	const prompt = speeches.find(speech => speech.kind === 'prompt');
	if (prompt) return speeches.map(speech => (speech === prompt ? {...prompt, images} : speech));
	return speeches.length === 0 ? [{kind: 'prompt', text: '', images}] : speeches;
}

/** Turns the lines of one transcript, given in order, into events. */
export class Decoder {
	/** The tool calls, by id, whose results are still to come. */
	private readonly openCalls = new Map<string, Block>();
	private readonly queue = new Queue();
	/** The last prompt, until the model answers it. Some releases save a slash command both as typed and in tags. */
	private unanswered: string | undefined;
	/** What the user has run with `!`, until its output comes. */
	private userCommand: string | undefined;
	/** The size that a compaction has left, until its summary comes. */
	private compactedTokens: number | undefined;
	/** The circumstances and the events of the present line. */
	private now: Circumstances = {at: 0, offset: 0};
	private events: TranscriptEvent[] = [];

	/** After a compaction or a resume, Claude Code may write earlier records again. `seen` has those that were read. */
	constructor(
		private readonly path: string,
		private readonly seen = new SeenIds(),
	) {}

	decode({bytes, start: offset}: RawLine): TranscriptEvent[] {
		const entry = parseLine(bytes);
		if (entry === 'damage') return [{kind: 'damage', at: 0, offset}];
		if (!entry || (entry.uuid && this.seen.add(entry.uuid) === 'seen')) return [];
		this.events = [];
		this.now = {
			at: Date.parse(entry.timestamp ?? '') || 0,
			offset,
			bySubagent: entry.isSidechain,
			where: {cwd: entry.cwd, branch: entry.gitBranch, headless: entry.entrypoint?.startsWith('sdk') === true},
		};
		this.readEntry(entry);
		return this.events;
	}

	/** What the user typed that is still in the queue at the end of the file. */
	finish(): TranscriptEvent[] {
		this.events = [];
		this.queue.dropLeaving();
		this.addUntold(this.queue.releaseAtTurn(false));
		return this.events;
	}

	private add(happening: Happening | undefined): void {
		if (happening) this.events.push(Object.assign(happening, this.now));
	}

	private addUntold(untold: Untold[]): void {
		for (const {speech, at} of untold) this.events.push({...speech, ...this.now, at, bySubagent: false});
	}

	private readEntry(entry: Entry): void {
		if (entry.type === 'queue-operation') this.queue.apply(entry, this.now.at);
		else if (entry.type === 'attachment') this.readAttachment(entry);
		else if (entry.type === 'system') this.readSystemRecord(entry);
		else if (entry.type === 'user') this.readUserMessage(entry);
		else this.readReply(entry);
	}

	private readAttachment({attachment: {prompt, commandMode = '', isMeta, origin}, isSidechain}: Attachment): void {
		const text = joinText(prompt);
		const isNotice = isMeta || modesOfNotices.has(commandMode) || (isSidechain && origin?.kind !== 'human');
		const speech = placeWithinTurn(decodeUserText(text, {isMeta: isNotice, origin}));
		if (this.queue.attach(speech) === 'told') return;
		const speeches = withImages(text.trim() === '' ? [] : [speech], isNotice ? 0 : countImages(prompt));
		for (const each of speeches) this.add(placeWithinTurn(each));
	}

	private readSystemRecord({content, compactMetadata}: SystemRecord): void {
		if (compactMetadata) this.compactedTokens = compactMetadata.postTokens;
		const speech = decodeUserText(joinText(content), {});
		if (speech.kind === 'prompt' && speech.form === 'command') this.addSpeech(speech);
	}

	private readReply(entry: Message): void {
		if (!entry.isSidechain) {
			this.addUntold(this.queue.releaseTaken(this.now.at));
			this.unanswered = undefined;
		}
		for (const block of listBlocks(entry)) {
			if (block.type === 'tool_use') {
				setNewest(this.openCalls, block.id ?? '', block);
				this.add({kind: 'call'});
				this.add(decodeCall(block));
			} else if (block.text?.trim() && !entry.isApiErrorMessage) {
				this.add({kind: 'reply', text: block.text});
			}
		}
		this.add(decodeUsage(entry));
	}

	private readUserMessage(entry: Message): void {
		const blocks = listBlocks(entry);
		const hasResult = blocks.some(({type}) => type === 'tool_result');
		// A subagent's prompt is written by the model, and a skill's body by its author.
		const isMeta = entry.isMeta || entry.isSidechain || entry.sourceToolUseID !== undefined;
		const speeches: Speech[] = [];
		for (const block of blocks) {
			if (block.type === 'tool_result') this.readResult(block, entry);
			const {text} = block;
			if (!text?.trim()) continue;
			if (!isMeta) this.readUserRun(text, entry);
			speeches.push(
				entry.isCompactSummary ? {kind: 'summary', text} : decodeUserText(text, {isMeta, origin: entry.origin}),
			);
		}
		for (const speech of withImages(speeches, isMeta || hasResult ? 0 : countImages(blocks))) {
			if (entry.isSidechain) this.add(speech);
			else this.addSpeech(hasResult ? placeWithinTurn(speech) : speech);
		}
		if (!entry.isCompactSummary || !this.compactedTokens) return;
		this.add({kind: 'usage', tokens: this.compactedTokens});
		this.compactedTokens = undefined;
	}

	private readUserRun(text: string, entry: Message): void {
		this.userCommand = findUserCommand(text) ?? this.userCommand;
		if (this.userCommand === undefined) return;
		const run = decodeUserRun(this.userCommand, text, {entry, path: this.path, offset: this.now.offset});
		if (run) this.userCommand = undefined;
		this.add(run);
	}

	private readResult(block: Block, entry: Message): void {
		const id = block.tool_use_id ?? '';
		const call = this.openCalls.get(id);
		this.openCalls.delete(id);
		this.add({kind: 'result'});
		if (call) this.add(decodeResult(call, {block, entry, path: this.path, offset: this.now.offset}));
		for (const words of decodeDialog(call, block, entry)) this.add(words);
	}

	private addSpeech(speech: Speech): void {
		const isFromQueue = this.queue.expects(speech);
		this.queue.arrive(speech);
		if (speech.kind === 'prompt') {
			const isRepeat = speech.form === 'command' && speech.text === this.unanswered;
			const isSameMessage = this.events.some(({kind}) => kind === 'prompt');
			this.unanswered = speech.form ? undefined : speech.text.trim();
			if (isRepeat) return;
			if (!speech.withinTurn && !isSameMessage) this.addUntold(this.queue.releaseAtTurn(isFromQueue));
		}
		this.add(speech);
	}
}
