import type {Outcome, Todo, TranscriptEvent} from '../../agents/transcript.js';
import {setNewest} from '../../system/bounded-map.js';
import {clip, collapseSpaces} from './spelling.js';

export type CommandRun = {
	command: string;
	/** When it ended; 0 if the transcript does not say. */
	at: number;
	outcome: Outcome;
	exitCode?: number;
	readOutput?: () => string | undefined;
	turn?: number;
};

/** What a conversation did, by its transcript. Its size is bounded, whatever that of the transcript. */
export type TranscriptSummary = {
	/** The commands whose runs are kept however old. */
	pinned: ReadonlySet<string>;
	lastReply?: string;
	/** The agent's own summary, from the last compaction. */
	summary?: string;
	/** When each file was last changed. */
	files: Map<string, number>;
	/** The last run of each command, the most recent last. */
	commands: Map<string, CommandRun>;
	todos: Map<string, Todo>;
	damagedLines: number;
};

type EventOfKind<Kind> = Extract<TranscriptEvent, {kind: Kind}>;

/** How many characters are kept of each kind of text. */
const longest = {reply: 3000, summary: 8000, command: 2000, todo: 500};
function addRun({commands, pinned}: TranscriptSummary, event: EventOfKind<'command'>, turn?: number): void {
	const {at, outcome, exitCode, readOutput} = event;
	const command = collapseSpaces(clip(event.command, longest.command));
	// Subagents are read last, so a run that comes later may have ended earlier.
	const isLatest = at >= (commands.get(command)?.at ?? 0);
	if (isLatest) setNewest(commands, command, {command, at, outcome, exitCode, readOutput, turn}, pinned);
}

function addEdit({files}: TranscriptSummary, {path, at}: EventOfKind<'edit'>): void {
	setNewest(files, path, Math.max(at, files.get(path) ?? 0));
}

function replaceTodos({todos}: TranscriptSummary, list: readonly Todo[]): void {
	todos.clear();
	for (const [index, {content, status}] of list.entries())
		todos.set(`todo ${index}`, {content: clip(content, longest.todo), status});
}

function changeTodo({todos}: TranscriptSummary, change: EventOfKind<'todo'>): void {
	const earlier = todos.get(change.id);
	const content = change.content ?? earlier?.content;
	const status = change.status ?? earlier?.status ?? 'pending';
	if (content) todos.set(change.id, {content: clip(content, longest.todo), status});
}

export const startSummary = (pinned: ReadonlySet<string> = new Set()): TranscriptSummary => ({
	pinned,
	files: new Map(),
	commands: new Map(),
	todos: new Map(),
	damagedLines: 0,
});

/** `turn` is absent for the work of a subagent or of an earlier session. */
export function addEvent(conversation: TranscriptSummary, event: TranscriptEvent, turn?: number): void {
	if (event.kind === 'damage') conversation.damagedLines++;
	if (event.kind === 'command') addRun(conversation, event, turn);
	if (event.kind === 'edit') addEdit(conversation, event);
	if (event.kind === 'todo') changeTodo(conversation, event);
	// A subagent's work counts, but its words and its own to-do list are not the conversation's.
	if (event.bySubagent) return;

	if (event.kind === 'reply') conversation.lastReply = clip(event.text, longest.reply);
	if (event.kind === 'summary') conversation.summary = clip(event.text, longest.summary);
	if (event.kind === 'todo-list') replaceTodos(conversation, event.todos);
}

export const openTodos = ({todos}: TranscriptSummary) => [...todos.values()].filter(({status}) => status !== 'closed');
