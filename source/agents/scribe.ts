import type {Usage} from '../model/handoffs/facts.js';
import type {Session} from '../model/sessions/session.js';

export type ScribeRequest = {
	conversation: string;
	/** The path of the conversation's transcript. */
	transcript: string;
	cwd: string;
	/** The session whose account it runs on. */
	source: Session;
	/** The source's flags. */
	args: readonly string[];
	/** How the source was started: by Forkline, with or without a first line, or by the user. */
	launch: 'root' | 'receiver' | 'elsewhere';
	/** The source's process, if it runs. */
	pid?: number;
	onProgress: (characters: number) => void;
	/** Called with the tokens used since the last call. */
	onUsage: (usage: Usage) => void;
};

/** All that a scribe wrote in one turn: its replies, which tool calls part, each in the pieces that an output limit cut it into. */
export type Answer = string[][];

export type OpenScribe = {
	/** Throws if the turn ends on an error, however much was written before it. */
	ask(prompt: string): Promise<Answer>;
	close(): Promise<void>;
};

export type Scribe = {
	/** Starts a throw-away, read-only copy of a conversation. The source is not touched. */
	open(request: ScribeRequest): Promise<OpenScribe>;
};
