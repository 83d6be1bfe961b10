import type {Account, Conversation} from '../model/sessions/facts.js';
import {searchEnds} from '../system/json-lines.js';

/** `unfinished` covers a command that was refused, interrupted, timed out, or sent to the background. */
export type Outcome = 'passed' | 'failed' | 'unfinished';

export type TodoStatus = 'pending' | 'in-progress' | 'closed';

export type Todo = {content: string; status: TodoStatus};

/** How the user's words came, if not as an ordinary prompt. */
export type PromptForm = 'mid-turn' | 'refusal' | 'answer' | 'plan' | 'command';

/** What happened, in words that are the same for every agent. */
export type EventData =
	/**
	 * The user said this. `about` is what it answers: a question, or a tool that was refused.
	 * The text is whole up to 1 MiB. A longer one keeps its two ends, and says how much is left out between them.
	 * `images` is how many came with it, and it may then have no text.
	 */
	| {kind: 'prompt'; text: string; form?: PromptForm; about?: string; withinTurn?: boolean; images?: number}
	/** The agent's program, not the user, put this in the conversation. Some notices set the model to work. */
	| {kind: 'notice'; text: string; startsTurn: boolean}
	| {kind: 'reply'; text: string}
	/** The conversation was compacted, and this took the place of what came before. It is empty if it cannot be read. */
	| {kind: 'summary'; text: string}
	/** Forkline gave this to the model after a compaction. */
	| {kind: 'restored'; text: string}
	/** The size of the conversation, as the model last saw it or a compaction left it, which model that was, and its window if it is saved. */
	| {kind: 'usage'; tokens: number; model?: string; window?: number}
	/**
	 * Some tool was called with these `texts`, or returned them. They are shortened, and `path` is the file that it is
	 * about. What it did follows as one of the events below.
	 */
	| {kind: 'call' | 'result'; texts?: readonly (string | undefined)[]; path?: string}
	/**
	 * A shell command. It comes once when it starts, as `unfinished`, and again when it returns.
	 * `output` is the output, or the end of a long one. Do not keep it.
	 * `readOutput` goes back to the disk, so keeping it holds no output in memory.
	 */
	| {
			kind: 'command';
			command: string;
			/** The user ran it, with `!`. */
			byUser?: boolean;
			outcome: Outcome;
			exitCode?: number;
			output?: string;
			readOutput?: () => string | undefined;
	  }
	/** A file was changed. An edit that failed or was refused gives no event. */
	| {kind: 'edit'; path: string}
	/** The whole to-do list was replaced. */
	| {kind: 'todo-list'; todos: Todo[]}
	/** One to-do was added or changed. What is absent stays as it was. */
	| ({kind: 'todo'; id: string} & Partial<Todo>)
	/** A part of the transcript could not be read. */
	| {kind: 'damage'};

/** When, where and by whom something happened. */
export type EventContext = {
	/** 0 if the transcript does not say. */
	at: number;
	/** Its place in the file, in bytes. It is below 0 for what the conversation goes on from in another file. */
	offset: number;
	bySubagent?: boolean;
	/** The user rewound the conversation to before this, or withdrew it before any answer. In doubt, it is absent. */
	takenBack?: boolean;
	where?: {cwd?: string; branch?: string; headless: boolean};
};

export type TranscriptEvent = EventData & EventContext;

/** A prompt that `holds` its text, and was saved after the byte offset `from` or the time `since`. */
export type PromptQuery = {holds: (text: string) => boolean; from: number; since?: number};

export type PromptResult =
	/** It is in the conversation. The model has answered, or has yet to, or the request failed and is being made again. */
	| {kind: 'answered' | 'entered' | 'retrying'}
	/** A hook or an error kept it from the model. One that `isKept` goes with the conversation's next turn. */
	| {kind: 'refused'; reason: string; isKept: boolean};

/** A conversation as its agent has saved it, read as events that are the same for every agent. */
export type Transcript = {
	path: string;
	/** The name of the agent that saved it, as the registry knows it. */
	agent: string;
	/** What a document calls the author of the replies. */
	speaker: string;
	/** What happened, from a byte offset on, as a stream. */
	events(from?: number): Iterable<TranscriptEvent>;
	/** What subagents did that is saved apart from the conversation, as a stream. */
	subagentEvents(): Iterable<TranscriptEvent>;
	/** The last event that stands in the main conversation and passes the test. Only the end of the file is read. */
	lastEvent(passes: (event: TranscriptEvent) => boolean): TranscriptEvent | undefined;
	/** For each mark that is there: it has `arrived` in the conversation, or is only `held` in the agent's queue. */
	findMarks(marks: readonly string[]): Map<string, 'arrived' | 'held'>;
	/** What became of a prompt; nothing if there is no trace of it. */
	findPromptResult(query: PromptQuery): PromptResult | undefined;
};

/** The last thing that happened in a conversation. Its text is not redacted, and may have many lines. */
export type Step = {
	/** The text of a `call` says what the tool does, such as "Editing cart.ts". */
	kind: 'prompt' | 'call' | 'reply' | 'error' | 'interruption';
	text: string;
	at: number;
	endsTurn: boolean;
	/** The error is a usage limit. */
	outOfQuota?: boolean;
};

export type Charge =
	/** One reply of the model. It may come again under the same id, with a later count of its output. */
	| {kind: 'tokens'; id: string; at: number; input: number; output: number; cacheRead: number; cacheWrite: number}
	/** The agent's own figure for all of the conversation so far. */
	| {kind: 'cost'; costUsd: number}
	/** The main conversation was compacted. A copy of it has the same time. */
	| {kind: 'compaction'; at: number}
	/** What a hook gave the model. */
	| {kind: 'context'; text: string};

/** The conversation that another began as a copy of. Nothing that was copied is later than `at`. */
export type Original = {id: string; at: number};

export type PastConversation = {id: string; transcript: string; cwd: string; prompt: string; at: number};

export type Transcripts = {
	/** The path of a conversation's transcript, if the agent still has it. */
	find(conversation: Conversation, account?: Account): string | undefined;
	open(path: string): Transcript;
	readOpening(path: string): {cwd: string; prompt: string} | undefined;
	/** What the end of the transcript says of its conversation. A `title` is the user's, and a `subject` the agent's. */
	readState(path: string): {cwd?: string; title?: string; subject?: string; permissionMode?: string; effort?: string};
	/** The model that the user changed to, if they did. This may read the whole transcript. */
	findChosenModel(path: string): string | undefined;
	/** How a conversation came from the one that its process held before, if its transcript shows that. */
	findSwitch(conversation: Conversation, account?: Account): 'clear' | 'branch' | undefined;
	/** What a conversation was copied from, by whichever command, if its transcript shows that. */
	findOriginal(path: string): Original | undefined;
	/** Conversations that may have been held in or under some folders, other than the `known` ones. The first is the project's root. */
	listPast(folders: readonly string[], known: ReadonlySet<string>): PastConversation[];
	/** The folders that this shell's account has had conversations in. */
	listFolders?(): string[];
	/** Without this, a session has no line while it works, and no count of tokens. */
	steps?: () => Promise<Steps>;
};

/** Quick readings of a transcript, which never start from its beginning twice. */
type Steps = {
	/** Only the end of the file is read. */
	readLastStep(path: string): Step | undefined;
	/** The files that hold a conversation's calls of the model: its transcript, and those of its subagents. */
	listChargeFiles(path: string): string[];
	/** What one of those files holds from a byte offset on. A line that is still being written is left for later. */
	readCharges(file: string, from: number, onCharge: (charge: Charge) => void): {end: number};
};

/** The bytes of a transcript from `start` up to `end`. */
export type Span = {start: number; end: number};

/** Marks the events that lie in any of the spans. The events come in the order of their offsets. */
export function* markTakenBack(events: Iterable<TranscriptEvent>, spans: readonly Span[]): Generator<TranscriptEvent> {
	const ahead = spans.toSorted((one, other) => other.start - one.start);
	let reach = Number.NEGATIVE_INFINITY;
	for (const event of events) {
		for (let span = ahead.at(-1); span && span.start <= event.offset; span = ahead.at(-1)) {
			reach = Math.max(reach, span.end);
			ahead.pop();
		}
		if (event.offset < reach) event.takenBack = true;
		yield event;
	}
}

type ReadEvents = (path: string, from: number) => Iterable<TranscriptEvent>;

/** The last event that stands in a transcript's main conversation and passes. Only the end of the file is read. */
export function findLastEvent(
	path: string,
	readEvents: ReadEvents,
	passes: (event: TranscriptEvent) => boolean,
	end?: number,
) {
	return searchEnds(
		path,
		from => {
			let last: TranscriptEvent | undefined;
			for (const event of readEvents(path, from))
				if (!event.bySubagent && !event.takenBack && passes(event)) last = event;
			return last;
		},
		end,
	);
}
