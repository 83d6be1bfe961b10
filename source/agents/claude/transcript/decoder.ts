import {findRestored} from '../../../model/sessions/restored.js';
import {setNewest} from '../../../system/bounded-map.js';
import type {RawLine} from '../../../system/json-lines.js';
import {SeenIds} from '../../../system/seen-ids.js';
import type {EventContext, EventData, TranscriptEvent} from '../../transcript.js';
import {decodeDialog, decodeUserText, placeWithinTurn, type UserInput} from './prompts.js';
import {
	type Attachment,
	type Block,
	countImages,
	type Entry,
	joinText,
	listBlocks,
	type Message,
	parseLine,
	type QueueOperation,
	type SystemRecord,
} from './records.js';
import {decodeCall, decodeResult, decodeUserRun, describeInput, findUserCommand} from './tools.js';

type Item = {
	content: string;
	input: UserInput;
	at: number;
	/** When the running turn took it from the queue. */
	takenAt?: number;
	/** Which record has given its event, if one has. */
	toldBy?: 'attachment' | 'queue';
};

/** UserInput that no other record holds, and when it was typed. */
type Untold = {input: UserInput; at: number};

/** No real queue is this long. It bounds the work on a damaged file. */
const mostItems = 200;

const isSame = (one: UserInput, other: UserInput) => one.text.trim() === other.text.trim();
const isWaiting = ({takenAt}: Item) => takenAt === undefined;

/**
 * What is typed during a turn waits in Claude Code's queue. It may then become a prompt, be attached to the turn, or be
 * taken back. Older releases save no attachment, so there the queue's own records are the only trace of the words.
 */
class Queue {
	private items: Item[] = [];
	/** How many items have left to start a turn. The record of that does not say which. */
	private leaving = 0;

	apply({operation, reason, content: blocks}: QueueOperation, at: number): void {
		const content = joinText(blocks);
		const waiting = this.items.filter(isWaiting);
		const candidates = content ? waiting.filter(item => item.content === content) : waiting;
		const typed = candidates.filter(({input}) => input.kind === 'prompt');
		const [oldest] = candidates;

		if (operation === 'enqueue') {
			this.items = [...this.items.slice(-mostItems), {content, input: decodeUserText(content, {}), at}];
		} else if (operation === 'dequeue') {
			this.leaving++;
		} else if (operation === 'popAll') {
			// The user took back all that waited. Some releases name only one item, or all as one text.
			this.drop(waiting.filter(({input}) => input.kind === 'prompt'));
		} else if (operation === 'popOne') {
			this.drop(typed.slice(-1));
		} else if (operation === 'remove' && oldest) {
			const isForTheTurn = reason === undefined || reason === 'absorbed_mid_turn';
			if (isForTheTurn && !oldest.toldBy) oldest.takenAt = at;
			else this.drop([oldest]);
		}
	}

	private drop(items: readonly Item[]): void {
		this.items = this.items.filter(item => !items.includes(item));
	}

	/** Notes that an attachment holds this input. It is `told` if the queue has given its event already. */
	attach(input: UserInput): 'new' | 'told' {
		const open = this.items.filter(({toldBy}) => toldBy !== 'attachment');
		const same = open.filter(each => isSame(each.input, input));
		// The queue may hold a placeholder where the attachment has a paste or an image.
		const alike = open.filter(each => !isWaiting(each) && !each.toldBy && each.input.kind === input.kind);
		const item = same.find(({toldBy}) => !toldBy) ?? same[0] ?? alike[0];
		if (!item) return 'new';
		const wasTold = item.toldBy === 'queue';
		item.toldBy = 'attachment';
		if (!isWaiting(item)) this.drop([item]);
		return wasTold ? 'told' : 'new';
	}

	/** Notes that a message holds this input. Items that leave together may be joined in one message. */
	arrive(input: UserInput): void {
		const open = this.items.filter(({toldBy}) => !toldBy);
		const same = open.find(item => isSame(item.input, input));
		const lines = `\n${input.text}\n`;
		const joined = open.filter(item => item.content && lines.includes(`\n${item.content}\n`));
		const arrived = same ? [same] : joined;
		this.leaving = Math.max(0, this.leaving - arrived.length);
		this.drop(arrived);
	}

	/** The model has spoken, so what its turn took before that time will get no other record. */
	releaseTaken(at: number): Untold[] {
		if (this.items.length === 0 && this.leaving === 0) return [];
		this.dropLeaving();
		return this.release(this.items.filter(({takenAt}) => takenAt !== undefined && (takenAt <= at || at === 0)));
	}

	/** A turn starts, or the file ends. Unless that turn came from the queue, nothing that waits will be sent now. */
	releaseAtTurn(isFromQueue: boolean): Untold[] {
		const ended = isFromQueue ? this.items.filter(item => !isWaiting(item)) : this.items;
		const untold = this.release(ended.filter(item => !isWaiting(item) || item.input.kind === 'prompt'));
		this.drop(ended);
		return untold;
	}

	/** What left the queue and matched no message had its text changed on the way. */
	dropLeaving(): void {
		this.drop(this.items.filter(isWaiting).slice(0, this.leaving));
		this.leaving = 0;
	}

	/** Whether a message with this input would have come from the queue. */
	expects(input: UserInput): boolean {
		return this.leaving > 0 || this.items.some(item => !item.toldBy && isSame(item.input, input));
	}

	private release(items: readonly Item[]): Untold[] {
		const untold = items.filter(({toldBy, content}) => !toldBy && content.trim() !== '');
		for (const item of untold) item.toldBy = 'queue';
		return untold.map(({input, at}) => ({input: placeWithinTurn(input), at}));
	}
}

const modesOfNotices = new Set(['task-notification', 'orphaned-permission', 'bash']);

function decodeUsage({message: {usage, model}}: Message): EventData | undefined {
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
function withImages(inputs: UserInput[], images: number): UserInput[] {
	if (images === 0) return inputs;
	const prompt = inputs.find(input => input.kind === 'prompt');
	if (prompt) return inputs.map(input => (input === prompt ? {...prompt, images} : input));
	return inputs.length === 0 ? [{kind: 'prompt', text: '', images}] : inputs;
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
	/** The context and the events of the present line. */
	private now: EventContext = {at: 0, offset: 0};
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

	private add(data: EventData | undefined): void {
		if (data) this.events.push(Object.assign(data, this.now));
	}

	private addUntold(untold: Untold[]): void {
		for (const {input, at} of untold) this.events.push({...input, ...this.now, at, bySubagent: false});
	}

	private readEntry(entry: Entry): void {
		if (entry.type === 'queue-operation') this.queue.apply(entry, this.now.at);
		else if (entry.type === 'attachment' && entry.attachment.content) this.readContext(entry.attachment.content);
		else if (entry.type === 'attachment') this.readAttachment(entry);
		else if (entry.type === 'system') this.readSystemRecord(entry);
		else if (entry.type === 'user') this.readUserMessage(entry);
		else this.readReply(entry);
	}

	/** Hooks answer in any order, and each part starts with its number. */
	private readContext(texts: readonly string[]): void {
		for (const text of texts.flatMap(each => findRestored(each) ?? []).sort()) this.add({kind: 'restored', text});
	}

	private readAttachment({attachment: {prompt, commandMode = '', isMeta, origin}, isSidechain}: Attachment): void {
		const text = joinText(prompt);
		const isNotice = isMeta || modesOfNotices.has(commandMode) || (isSidechain && origin?.kind !== 'human');
		const input = placeWithinTurn(decodeUserText(text, {isMeta: isNotice, origin}));
		if (this.queue.attach(input) === 'told') return;
		const inputs = withImages(text.trim() === '' ? [] : [input], isNotice ? 0 : countImages(prompt));
		for (const each of inputs) this.add(placeWithinTurn(each));
	}

	private readSystemRecord({content, compactMetadata}: SystemRecord): void {
		if (compactMetadata) this.compactedTokens = compactMetadata.postTokens;
		const input = decodeUserText(joinText(content), {});
		if (input.kind === 'prompt' && input.form === 'command') this.addInput(input);
	}

	private readReply(entry: Message): void {
		if (!entry.isSidechain) {
			this.addUntold(this.queue.releaseTaken(this.now.at));
			this.unanswered = undefined;
		}
		for (const block of listBlocks(entry)) {
			if (block.type === 'tool_use') {
				setNewest(this.openCalls, block.id ?? '', block);
				this.add(describeInput(block));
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
		const inputs: UserInput[] = [];
		for (const block of blocks) {
			if (block.type === 'tool_result') this.readResult(block, entry);
			const {text} = block;
			if (!text?.trim()) continue;
			if (!isMeta) this.readUserRun(text, entry);
			inputs.push(
				entry.isCompactSummary ? {kind: 'summary', text} : decodeUserText(text, {isMeta, origin: entry.origin}),
			);
		}
		for (const input of withImages(inputs, isMeta || hasResult ? 0 : countImages(blocks))) {
			if (entry.isSidechain) this.add(input);
			else this.addInput(hasResult ? placeWithinTurn(input) : input);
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
		this.add({kind: 'result', texts: [joinText(block.content)]});
		if (call) this.add(decodeResult(call, {block, entry, path: this.path, offset: this.now.offset}));
		for (const words of decodeDialog(call, block, entry)) this.add(words);
	}

	private addInput(input: UserInput): void {
		const isFromQueue = this.queue.expects(input);
		this.queue.arrive(input);
		if (input.kind === 'prompt') {
			const isRepeat = input.form === 'command' && input.text === this.unanswered;
			const isSameMessage = this.events.some(({kind}) => kind === 'prompt');
			this.unanswered = input.form ? undefined : input.text.trim();
			if (isRepeat) return;
			if (!input.withinTurn && !isSameMessage) this.addUntold(this.queue.releaseAtTurn(isFromQueue));
		}
		this.add(input);
	}
}
