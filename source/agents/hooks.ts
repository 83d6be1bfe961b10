// What an agent's hooks report, and what they say back.
import * as z from 'zod/mini';
import type {Conversation} from '../model/sessions/facts.js';
import type {BackgroundTask} from '../model/sessions/run-status.js';

export type HookEventData =
	/** `branch` is a copy of the conversation that the process held before. After `compact`, the same one goes on. */
	| {
			kind: 'started';
			cause?: 'startup' | 'resume' | 'clear' | 'compact' | 'branch';
			/** The agent reports a start only once a prompt has come. */
			isPrompted?: boolean;
	  }
	| {
			kind: 'prompted';
			prompt: string;
			/** The process that sent it, if the agent may replace that with one that sends the launch's prompt again. */
			sender?: number;
	  }
	/** A dialog has opened. */
	| {kind: 'request'; waitingFor: string}
	/** A tool is about to run. It is Forkline's own, or not. */
	| {kind: 'tool'; isOwn: boolean}
	| {
			kind: 'stopped';
			reply?: string;
			window?: number;
			background: BackgroundTask[];
			permissionMode?: string;
			effort?: string;
			/** The agent's own name for the turn's prompt. */
			prompt?: string;
			/** Prompts are scheduled in the conversation, which would end with it. */
			hasSchedule?: boolean;
	  }
	/** A tool has returned, so its dialog is over. */
	| {kind: 'went-on'}
	| {kind: 'compacting'}
	| {kind: 'interrupted'}
	| {kind: 'failed'; error: string; signedOut: boolean; outOfQuota?: boolean}
	| {kind: 'changed-folder'}
	/** After a `switch`, the process goes on with another conversation. */
	| {kind: 'ended'; by: 'user' | 'lost' | 'switch'}
	/** If the process ends after this, the user has ended it. It may go on, too. */
	| {kind: 'leaving'}
	| {kind: 'other'};

/** What an agent's hook reports, in Forkline's own terms. */
export type HookEvent = HookEventData & {
	/** The agent's own name for the event. */
	name: string;
	conversation: Conversation;
	/** The conversation's name in the agent. */
	title?: string;
	cwd: string;
	/** The agent's process, and the folder that it was started in, where it says. */
	pid?: number;
	projectFolder?: string;
	/** The job, if the process runs in the agent's own host. */
	job?: string;
};

export type HookEventOf<Kind extends HookEvent['kind']> = Extract<HookEvent, {kind: Kind}>;

/** What a hook says back. */
export type HookReply = {
	/** Text for the person at the session. */
	notice?: string;
	/** Text for the model. */
	context?: string;
	/** The files whose changes the hook that delivers messages, and the mod, are to hear of. */
	watch?: string[];
	/** The reason why the prompt is kept from the model. */
	block?: string;
	/** The turn is not to end, but to go on with this text. */
	goOn?: string;
	/** The tool may run with no dialog. */
	allow?: boolean;
};

export type Hooks = {
	/** Nothing, if the input is not from a session that Forkline should track. */
	decode(input: string): HookEvent | undefined;
	/** What the hook prints. */
	encode(event: HookEvent, reply: HookReply): string;
};

/** A field of another type counts as absent. */
export const optionalText = z.catch(z.optional(z.string()), undefined);

/** What the hooks of Claude Code, Codex and Gemini all get on standard input. */
export const commonFields = {
	hook_event_name: z.string(),
	session_id: z.string(),
	cwd: z.string(),
	transcript_path: optionalText,
	source: optionalText,
	prompt: optionalText,
};
