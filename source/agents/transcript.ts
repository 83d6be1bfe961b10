import type {TranscriptEvent} from './claude/transcript.js';

export type {TranscriptEvent};

/** A conversation as its agent has saved it, read as events that are the same for every agent. */
export type Transcript = {
	path: string;
	/** What happened, from a byte offset on, as a stream. */
	events(from?: number): Iterable<TranscriptEvent>;
	/** The last event of the main conversation that passes the test. Only the end of the file is read. */
	lastEvent(passes: (event: TranscriptEvent) => boolean): TranscriptEvent | undefined;
	/** For each mark that is there: it has `arrived` in the conversation, or is only `held` in the agent's queue. */
	findMarks(marks: readonly string[]): Map<string, 'arrived' | 'held'>;
};
