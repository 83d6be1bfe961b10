import type {Usage} from '../model/handoffs/handoff.js';
import type {Session} from '../model/sessions/session.js';

export type ScribeRequest = {
	conversation: string;
	/** The path of the conversation's transcript. */
	transcript: string;
	/** The scribe is like its source, but starts without the conversation. */
	isBlank: boolean;
	cwd: string;
	/** The session whose account it runs on. */
	source: Session;
	/** The source's flags. */
	args: readonly string[];
	/** How the source was started: by Forkline, with or without a first line, or by the user. */
	launch: 'root' | 'receiver' | 'elsewhere';
	/** The source's process, if it runs. */
	pid?: number;
	/** An empty, private folder, which is removed however the scribe ends. */
	folder: string;
	onProgress: (characters: number) => void;
	/** A request has failed, and the agent is making it again. */
	onRetry: (cause: string) => void;
	/** Called with the tokens used since the last call. */
	onUsage: (usage: Usage) => void;
};

/** All that a scribe wrote in one turn: its replies, which tool calls part, each in the pieces that an output limit cut it into. */
export type Answer = string[][];

/** The code of the error that says that a request does not fit the model's window. */
export const tooLongCode = 'scribe-too-long';

export type OpenScribe = {
	/** Throws if the turn ends on an error, however much was written before it. It never compacts the conversation. */
	ask(prompt: string): Promise<Answer>;
	close(): Promise<void>;
};

export type Scribe = {
	/** Starts a throw-away, read-only copy of a conversation. The source is not touched. */
	open(request: ScribeRequest): Promise<OpenScribe>;
};
