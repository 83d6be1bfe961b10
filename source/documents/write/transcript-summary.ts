import {type Outcome, readEvents, subagentTranscripts, type TranscriptEvent} from '../../agents/claude/transcript.js';

export type CommandRun = {
	command: string;
	/** When it ended; 0 if the transcript does not say. */
	at: number;
	outcome: Outcome;
	exitCode?: number;
	/** Where its output can be read again, so that none is held in memory. */
	result?: {path: string; offset: number; id: string};
};

/** What a conversation did, by its transcript. Its size is bounded, whatever that of the transcript. */
export type TranscriptSummary = {
	firstPrompt?: string;
	laterPrompts: string[];
	lastReply?: string;
	/** Claude's own summary, from the last compaction. */
	summary?: string;
	/** When each file was last changed. */
	files: Map<string, number>;
	/** The last run of each command, the most recent last. */
	commands: Map<string, CommandRun>;
	todos: Map<string, {content: string; status: string}>;
	damagedLines: number;
};

type Call = Extract<TranscriptEvent, {kind: 'call'}>;
type Result = Extract<TranscriptEvent, {kind: 'result'}>;

const kept = 2000;
const editTools = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);

export const plainCommand = (command: string) => command.trim().replace(/\s+/g, ' ');

/** Cuts between words, since part of a secret would slip past the scanner. The copy lets go of a huge original. */
export function clip(text: string, longest: number): string {
	if (text.length <= longest) return text.trim();
	const head = Buffer.from(text.slice(0, longest)).toString();
	return `${head.slice(0, Math.max(0, head.search(/\s\S*$/)))} …`.trim();
}

function remember<Value>(map: Map<string, Value>, key: string, value: Value, pinned?: ReadonlySet<string>): void {
	map.delete(key);
	map.set(key, value);
	if (map.size <= 2 * kept) return;
	for (const old of [...map.keys()].slice(0, kept)) if (!pinned?.has(old)) map.delete(old);
}

function noteSpeech(ledger: TranscriptSummary, event: TranscriptEvent): void {
	if (event.kind === 'reply') ledger.lastReply = clip(event.text, 3000);
	if (event.kind === 'summary') ledger.summary = clip(event.text, 8000);
	if (event.kind !== 'prompt') return;
	if (ledger.firstPrompt === undefined) ledger.firstPrompt = clip(event.text, 2000);
	else ledger.laterPrompts = [...ledger.laterPrompts.slice(-4), clip(event.text, 1000)];
}

function noteSuccess({files, todos}: TranscriptSummary, {tool, input, bySubagent}: Call, result: Result): void {
	const file = input.file_path ?? input.notebook_path;
	if (editTools.has(tool) && file) remember(files, file, Math.max(result.at, files.get(file) ?? 0));
	if (tool === 'TodoWrite' && input.todos && !bySubagent) {
		todos.clear();
		for (const [index, todo] of input.todos.entries())
			todos.set(`todo ${index}`, {...todo, content: clip(todo.content, 500)});
	}
	const id = input.taskId ?? result.taskId ?? /#(\w+)/.exec(result.text.slice(0, 80))?.[1] ?? '';
	const earlier = todos.get(id);
	const content = input.subject ?? earlier?.content;
	if ((tool === 'TaskCreate' || tool === 'TaskUpdate') && content) {
		todos.set(id, {content: clip(content, 500), status: input.status ?? earlier?.status ?? 'pending'});
	}
}

function readInto(ledger: TranscriptSummary, path: string, pinned: ReadonlySet<string>, own: boolean): void {
	const open = new Map<string, Call>();
	const noteRun = ({tool, input}: Call, run: Omit<CommandRun, 'command'>) => {
		if (tool !== 'Bash' || !input.command) return;
		const command = plainCommand(clip(input.command, 2000));
		if (run.at >= (ledger.commands.get(command)?.at ?? 0))
			remember(ledger.commands, command, {command, ...run}, pinned);
	};
	for (const event of readEvents(path)) {
		if (event.kind === 'damage') ledger.damagedLines++;
		else if (event.kind === 'call') {
			remember(open, event.id, event);
			noteRun(event, {at: event.at, outcome: 'unfinished'});
		} else if (event.kind === 'result') {
			const call = open.get(event.id);
			if (!call) continue;
			open.delete(event.id);
			const {at, outcome, exitCode, offset, id} = event;
			noteRun(call, {at, outcome, exitCode, result: {path, offset, id}});
			if (outcome === 'passed') noteSuccess(ledger, call, event);
		} else if (own && !event.bySubagent) noteSpeech(ledger, event);
	}
}

/** Reads a transcript and its subagents' in one pass. Runs of the `pinned` commands are kept however old. */
export function summarizeTranscript(
	transcript: string | undefined,
	pinned: ReadonlySet<string> = new Set(),
): TranscriptSummary {
	const ledger: TranscriptSummary = {
		laterPrompts: [],
		files: new Map(),
		commands: new Map(),
		todos: new Map(),
		damagedLines: 0,
	};
	if (!transcript) return ledger;
	readInto(ledger, transcript, pinned, true);
	for (const path of subagentTranscripts(transcript)) readInto(ledger, path, pinned, false);
	return ledger;
}

export const openTodos = ({todos}: TranscriptSummary) =>
	[...todos.values()].filter(({status}) => status !== 'completed' && status !== 'deleted');

/** How many prompts and tool calls a conversation has had since a time. `from` is its size in bytes at that time. */
export function workSince(transcript: string, from: number, time: number): {prompts: number; calls: number} {
	const work = {prompts: 0, calls: 0};
	for (const event of readEvents(transcript, from)) {
		if (event.at <= time) continue;
		if (event.kind === 'call') work.calls++;
		if (event.kind === 'prompt' || (event.kind === 'notice' && event.text.startsWith('<task-notification')))
			work.prompts++;
	}
	return work;
}
