import type {Todo, TranscriptEvent} from '../../agents/transcript.js';
import {withoutFirstLine} from '../../model/handoffs/first-line.js';
import {parseSignedPrompt} from '../../model/messages/envelope.js';
import {setNewest} from '../../system/bounded-map.js';
import {checksOutcome, describeRun, type Run, spellCommand} from '../checks/run.js';
import {clip, clipStart, shorten} from '../format.js';
import {unreadShape} from '../sidecar.js';
import {RecentNames} from './recent-names.js';

/** When the turns that the user took back went on. What a subagent ran, or a document stored, is tied to them by time. */
export class TakenBackTimes {
	private readonly periods: {from: number; to: number}[] = [];
	private isOpen = false;

	/** Takes the events in order, those of subagents last. Returns whether this one was taken back. */
	read({at, takenBack = false, bySubagent}: TranscriptEvent): boolean {
		if (bySubagent) return takenBack || this.has(at);
		if (at === 0) return takenBack;
		const last = this.periods.at(-1);
		if (takenBack && last && this.isOpen) last.to = Math.max(last.to, at);
		else if (takenBack) this.periods.push({from: at, to: at});
		this.isOpen = takenBack;
		return takenBack;
	}

	has(at: number): boolean {
		return this.periods.some(({from, to}) => at >= from && at <= to);
	}
}

export type CommandRun = Run & {
	/** When it ended; 0 if the transcript does not say. */
	at: number;
	/** Its place among the runs as they were read, which orders those with the same time. */
	order: number;
	readOutput?: () => string | undefined;
	turn?: number;
};

/** A turn: what the user asked in it, and the agent's last words. It `isOver` if no call followed those. */
export type Exchange = {turn: number; request?: string; reply?: string; isOver?: boolean};

export type Period = {start: number; end: number};

/** What a conversation did, by its transcript. Its size is bounded, whatever that of the transcript. */
export type TranscriptSummary = {
	/** The commands whose runs are kept however old. */
	pinned: ReadonlySet<string>;
	/** When the first thing happened, if the transcript says. */
	startedAt?: number;
	/** The folder that it began in. */
	folder?: string;
	/** The last few turns, oldest first. */
	exchanges: Exchange[];
	names: RecentNames;
	/** The files that a tool was given. */
	opened: Map<string, true>;
	/** The agent's own summary, from the last compaction. Of a long one, the end is kept. */
	summary?: string;
	/** The user has spoken since that summary, or work has gone on. */
	isSummaryOld?: boolean;
	/** When each file was last changed. */
	files: Map<string, number>;
	/** The times at which a tool of its own ran that may have written files. */
	writePeriods: Period[];
	/** When a tool was last called, and when each command that has yet to return was called. */
	lastCallAt?: number;
	running: Map<string, number>;
	/** The last run of each command, the most recent last. */
	commands: Map<string, CommandRun>;
	/** The last failed run and the last green run of each check, however its command was spelled. */
	checks: {failed: Map<string, CommandRun>; passed: Map<string, CommandRun>};
	runCount: number;
	todos: Map<string, Todo & {isOvertaken?: boolean}>;
	/** What has happened since a to-do last changed. */
	sinceTodos: {prompt?: boolean; edit?: boolean; commit?: boolean};
	damagedLines: number;
	takenBack: TakenBackTimes;
};

type EventOfKind<Kind> = Extract<TranscriptEvent, {kind: Kind}>;

/** How many characters are kept of each kind of text. */
const longest = {reply: 3000, request: 1000, summary: 26_000, todo: 500};

const mostExchanges = 4;

function keepLatest(runs: Map<string, CommandRun>, key: string, run: CommandRun, pinned?: ReadonlySet<string>): void {
	// Subagents are read last, so a run that comes later may have ended earlier.
	if (run.at >= (runs.get(key)?.at ?? 0)) setNewest(runs, key, run, pinned);
}

const mostPeriods = 20_000;

/** In milliseconds. What takes longer may only be waiting, as for the user or for tests, while others work. */
const briefly = 5000;

function addWritePeriod(
	{writePeriods}: TranscriptSummary,
	start: number | undefined,
	end: number,
	isWork = false,
): void {
	if (start && (isWork || end - start <= briefly)) writePeriods.push({start, end});
	if (writePeriods.length > 2 * mostPeriods) writePeriods.splice(0, mostPeriods);
}

function timeRun(conversation: TranscriptSummary, {command, at, shape}: CommandRun, isStart: boolean): void {
	const {running, lastCallAt} = conversation;
	if (isStart) setNewest(running, command, at);
	else addWritePeriod(conversation, running.get(command) ?? lastCallAt, at, !shape.isRepeatable);
	if (!isStart) running.delete(command);
}

function addRun(conversation: TranscriptSummary, event: EventOfKind<'command'>, turn?: number): void {
	const {at, outcome, readOutput} = event;
	// A command comes twice, and is worth parsing only once it has returned.
	const isStart = outcome === 'unfinished' && !readOutput;
	const described = isStart
		? {command: spellCommand(event.command), outcome, shape: unreadShape}
		: describeRun(event, event.where?.cwd);
	// The spread comes last: V8 is many times slower at adding fields after one.
	const run: CommandRun = {at, order: conversation.runCount++, readOutput, turn, ...described};
	keepLatest(conversation.commands, run.command, run, conversation.pinned);
	if (!event.byUser) timeRun(conversation, run, isStart);

	const ending = checksOutcome(run);
	const {kind, targets} = run.shape;
	if (!isStart && kind !== 'read') conversation.isSummaryOld = true;
	if (run.outcome === 'passed' && /\bgit (?:-C \S+ )?commit\b/.test(run.command)) conversation.sinceTodos.commit = true;
	// A script is known as a check by its failure, and may print nothing when it passes.
	const counts = ending === 'passed' || (ending === 'failed' && kind === 'check');
	if (counts && targets.length > 0) keepLatest(conversation.checks[ending], JSON.stringify(targets), run);
	if (run.passed) keepLatest(conversation.checks.passed, JSON.stringify(run.passed), run);
}

function addEdit(conversation: TranscriptSummary, {path, at}: EventOfKind<'edit'>): void {
	setNewest(conversation.files, path, Math.max(at, conversation.files.get(path) ?? 0));
	conversation.isSummaryOld = true;
	conversation.sinceTodos.edit = true;
}

/** An agent often leaves its list as it is, and goes on to finish the work or to do other work. */
const areTodosOvertaken = ({sinceTodos: {prompt, edit, commit}}: TranscriptSummary) => commit || (prompt && edit);

function replaceTodos(conversation: TranscriptSummary, list: readonly Todo[]): void {
	conversation.todos.clear();
	for (const [index, {content, status}] of list.entries())
		conversation.todos.set(`todo ${index}`, {content: clip(content, longest.todo), status});
	conversation.sinceTodos = {};
}

function changeTodo(conversation: TranscriptSummary, change: EventOfKind<'todo'>): void {
	const {todos} = conversation;
	const earlier = todos.get(change.id);
	// A change to a to-do takes its list up again, while a new one starts another.
	if (!earlier && areTodosOvertaken(conversation)) for (const todo of todos.values()) todo.isOvertaken = true;
	const content = change.content ?? earlier?.content;
	const status = change.status ?? earlier?.status ?? 'pending';
	if (content) todos.set(change.id, {content: clip(content, longest.todo), status});
	conversation.sinceTodos = {};
}

function addToExchange({exchanges}: TranscriptSummary, event: TranscriptEvent, turn = 0): void {
	if (exchanges.at(-1)?.turn !== turn) exchanges.push({turn});
	if (exchanges.length > mostExchanges) exchanges.shift();
	const exchange = exchanges.at(-1);
	if (!exchange) return;
	if (event.kind === 'reply') Object.assign(exchange, {reply: shorten(event.text.trim(), longest.reply), isOver: true});
	if (event.kind === 'call') exchange.isOver = false;
	const isRequest = event.kind === 'prompt' && (!event.withinTurn || event.form === 'mid-turn');
	const request = isRequest && !parseSignedPrompt(event.text) && withoutFirstLine(event.text).trim();
	if (request) Object.assign(exchange, {request: clip(request, longest.request), isOver: false});
}

function addNames({names, opened}: TranscriptSummary, event: TranscriptEvent): void {
	if (event.kind === 'prompt' || event.kind === 'reply' || event.kind === 'summary') names.add('said', event.text);
	if (event.kind !== 'call' && event.kind !== 'result') return;
	names.add(event.kind === 'call' ? 'said' : 'shown', event.texts?.filter(Boolean).join('\n') ?? '');
	if (event.path) setNewest(opened, event.path, true);
}

export const startSummary = (pinned: ReadonlySet<string> = new Set()): TranscriptSummary => ({
	pinned,
	exchanges: [],
	names: new RecentNames(),
	opened: new Map(),
	sinceTodos: {},
	files: new Map(),
	writePeriods: [],
	running: new Map(),
	commands: new Map(),
	checks: {failed: new Map(), passed: new Map()},
	runCount: 0,
	todos: new Map(),
	damagedLines: 0,
	takenBack: new TakenBackTimes(),
});

/** `turn` is absent for the work of a subagent or of an earlier session. */
export function addEvent(conversation: TranscriptSummary, event: TranscriptEvent, turn?: number): void {
	if (event.at > 0) conversation.startedAt = Math.min(event.at, conversation.startedAt ?? event.at);
	conversation.folder ??= event.where?.cwd;
	if (event.kind === 'call') conversation.lastCallAt = event.at;
	if (event.kind === 'result') addWritePeriod(conversation, conversation.lastCallAt, event.at);
	if (event.kind === 'damage') conversation.damagedLines++;
	// A rewind may leave the files as they are, so an edit still counts.
	if (conversation.takenBack.read(event) && event.kind !== 'edit') return;
	if (event.kind === 'command') addRun(conversation, event, turn);
	if (event.kind === 'edit') addEdit(conversation, event);
	if (event.kind === 'todo') changeTodo(conversation, event);
	// A subagent's work counts, but its words and its own to-do list are not the conversation's.
	if (event.bySubagent) return;

	addNames(conversation, event);
	if (['prompt', 'reply', 'call'].includes(event.kind)) addToExchange(conversation, event, turn);
	if (event.kind === 'summary') conversation.summary = clipStart(event.text, longest.summary);
	if (event.kind === 'summary') conversation.isSummaryOld = false;
	if (event.kind === 'prompt' && event.form !== 'command') {
		conversation.isSummaryOld = true;
		conversation.sinceTodos.prompt = true;
	}
	if (event.kind === 'todo-list') replaceTodos(conversation, event.todos);
}

/** The to-dos that are not closed: those that still stand, and those that later work may have done. */
export function listTodos(conversation: TranscriptSummary): {open: Todo[]; overtaken: Todo[]} {
	const left = [...conversation.todos.values()].filter(({status}) => status !== 'closed');
	const overtaken = left.filter(({isOvertaken}) => isOvertaken || areTodosOvertaken(conversation));
	return {open: left.filter(todo => !overtaken.includes(todo)), overtaken};
}

/** The last turn, if the user asked for something in it that the agent has not finished answering. */
export function findOpenRequest({exchanges}: TranscriptSummary): Exchange | undefined {
	const last = exchanges.at(-1);
	return last?.request && !last.isOver ? last : undefined;
}
