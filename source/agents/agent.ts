// An agent, as a list of its parts. The types of the larger parts are in the files beside this one.

import type {Host} from '../hosts/host.js';
import type {Answer, AnswerPosition, Question} from '../model/requests/request.js';
import type {RunStatus} from '../model/sessions/run-status.js';
import type {Session} from '../model/sessions/session.js';
import type {Accounts} from './accounts.js';
import type {Diagnostics} from './diagnostics.js';
import type {Hooks} from './hooks.js';
import type {Launcher} from './launcher.js';
import type {Limits} from './permissions.js';
import type {Processes} from './processes.js';
import type {Scribe} from './scribe.js';
import type {Transcripts} from './transcript.js';

export type Shown =
	| {kind: 'dialog'; waitingFor: string; outOfQuota?: boolean}
	/** No dialog is open, and a turn is going on, or is not. */
	| {kind: 'working' | 'idle'}
	/** It has come up, and Forkline's hooks will not run in it. */
	| {kind: 'unhooked'};

/** Reads a session's screen where no hook speaks: before the first hook, after a dialog has opened, and between turns. */
export type Screen = {
	/** The text has no colours. Nothing, if it shows nothing that is known. */
	read(text: string, session: Session): Shown | undefined;
	/** The transcript does not mark each turn's start and end, so the screen is read during a turn too. */
	isReadMidTurn?: boolean;
};

/** A piece of what a request asks for. A change's `before` is empty for a new file. */
export type RequestPart =
	| {kind: 'text'; label: string; text: string}
	| {kind: 'change'; label: string; before: string; after: string}
	| {kind: 'note'; text: string};

/** A dialog in the agent's own terminal, as its hook follows it. */
export type Dialog = {
	/** Whether the agent has put it up. It is cheap. */
	isShown(): boolean;
	/** Whether it has been settled since it was first seen to be shown. */
	isOver(): boolean;
	/** Where the conversation will show what came of it. */
	findPlace(): AnswerPosition;
};

/** What an agent's hook was asked. */
export type Asked = {
	tool: string;
	/** All that an approval would cover, in few words and of any length. It starts with what matters most. */
	gist: string;
	questions: Question[] | null;
	/** What each of the agent's offers not to ask again would do. */
	lasting: string[];
	/** The whole request. This may read the file that it would change. */
	describe(): RequestPart[];
	/** Nothing, where the agent shows no dialog while its hook waits. */
	findDialog(pid: number): Dialog | undefined;
	/** What the hook prints. */
	encode(answer: Answer): string;
};

/** How Forkline reads an agent's dialogs, and answers them through its hook. */
export type Requests = {
	decode(input: string): Asked | undefined;
	/** Whether the conversation shows this answer, or another; nothing while it shows neither. */
	findOutcome(place: AnswerPosition, kind: Answer['kind']): 'answered' | 'late' | undefined;
};

/** A part is loaded when it is first needed, so that a hook pays only for what it uses. */
type Part<Shape> = () => Promise<Shape>;

/** All that Forkline knows of one coding agent. A part that is absent is something that the agent cannot do. */
export type Agent = {
	/** The name that users type, and that the journal stores. */
	name: string;
	/** The name in a sentence. */
	title: string;
	/** What installs it. The default agent has this, for a machine where no Forkline can be asked. */
	installCommand?: string;
	launcher: Part<Launcher>;
	hooks: Part<Hooks>;
	/** Its hooks report its status, in each run whose `Command` says so. Else Forkline knows only that its process runs. */
	reportsStatus?: boolean;
	/** Its sessions have Forkline's MCP tools, so a hook may tell the model to use them. */
	hasTools?: boolean;
	/** Its launcher can go on with a conversation that has ended. */
	resumes?: boolean;
	/** Its hooks can wake an idle session with some text. This is how a message arrives. */
	doorbell?: Doorbell;
	/** A queue of its own, from which an idle session takes a message as a prompt. */
	queue?: Part<Queue>;
	/** Its hook can make a turn go on with a message, by `HookReply.goOn`. Nothing wakes an idle session. */
	takesMessagesAtTurnEnd?: boolean;
	/** What these variables say of a process of this agent, if they are those that it sets for its commands. */
	readMarks?(variables: NodeJS.ProcessEnv): ParentProcess | undefined;
	/** Writes the files that its sessions load, such as a plugin, into a copy of the build. */
	runtimeFiles?: Part<{writeInto(folder: string): void}>;
	/** Its list of running processes, which finds sessions that were started elsewhere, and corrects the hooks. */
	processes?: Part<Processes>;
	/** Where it has no such list, its screen and the last step of its transcript correct the hooks. */
	screen?: Part<Screen>;
	/** Without this, a session gets the environment of whichever shell starts it. */
	accounts?: Part<Accounts>;
	/** Without this, a receiver on another machine starts with the agent's default permissions there. */
	limits?: Part<Limits>;
	transcripts?: Part<Transcripts>;
	scribe?: Part<Scribe>;
	/** Its own way to keep a session alive, for a machine without tmux. */
	host?: Part<Host>;
	compaction?: Part<Compaction>;
	/** Code of Forkline's that runs inside its process, where the agent has loaded that. */
	mod?: Part<Mod>;
	promptBox?: Part<PromptBox>;
	/** Finds in its screen what the user has typed and not sent: empty if nothing, absent if no prompt is in sight. */
	draft?: Part<{read(screen: string): string | undefined}>;
	/** Without this, a dialog can be answered only in the session. */
	requests?: Part<Requests>;
	diagnostics?: Part<Diagnostics>;
	/** What `forkline setup` installs in the agent. */
	installer?: Part<Installer>;
	/** The help of `forkline setup --<name>`. The default agent needs no flag. */
	setupHelp?: string;
};

/** As much as the agent tells its tools: its pid, the folder that it started in, and its conversation. */
export type ParentProcess = {pid?: number; folder?: string; conversation?: string};

export type Doorbell = {
	/** Ends a background hook so that the session wakes with this text. */
	wake(text: string): void;
};

/** After `unknown`, the text may be in the queue or not. */
export type Queued = {kind: 'added'} | {kind: 'refused' | 'unknown'; reason: string};

/** The agent holds its queue back after an interruption, until the next turn. */
export type Queue = {
	/** What is added stays in the queue until the conversation takes it, through a stop and a resume too. */
	add(session: Session, conversation: string, text: string): Promise<Queued>;
	/** Whether its user has opened another conversation since that time. The earlier one would answer out of sight. */
	hasMovedOn(session: Session, since: number): Promise<boolean>;
};

export type Measured = {store: string; status: RunStatus; session: Session; window?: number; model?: string};

export type Compaction = {
	/** The size at which a conversation will be compacted, by the agent's own settings; nothing if never, or not known. */
	findPoint(measured: Measured): number | undefined;
	/** The most bytes that one hook can give the model. */
	partSize: number;
	/** How many hooks of their own follow each compaction. With none, the hook that reports it gives the text. */
	ownHooks?: number;
	/** No hook follows a compaction, so each hook that can give text looks for one in the transcript. */
	isUnreported?: boolean;
};

export type Mod = {
	/** The file that the agent must watch for its mod to hear of an order. This makes it. */
	prepare(store: string, run: string): string;
	hasLoaded(store: string, status: RunStatus): boolean;
	/** Waits for its figures of the turn that has just ended, if it has loaded. */
	waitForMeasure(store: string, status: RunStatus): Promise<void>;
	/** Clears the conversation unless the user has spoken since its last turn, then submits a prompt. Returns why it did not. */
	clear(store: string, status: RunStatus, prompt?: string): Promise<string | undefined>;
	/** Gives an idle session the user's prompt, and says how that stands. However often it is called with one id, it gives it once. */
	submit(
		store: string,
		status: RunStatus,
		prompt: {id: string; text: string; at: number},
	): 'waiting' | 'entered' | 'busy' | {failure: string};
};

type PromptBox = {
	/** What is typed at the prompt; nothing if the screen does not end in the ordinary prompt, as under a dialog. */
	typedAtPrompt(screen: string): string | undefined;
	permissionModeShown(screen: string): string | undefined;
};

/** `install` and `uninstall` return a sentence for each change that they made. */
type Installer = {
	install(): Promise<string[]>;
	uninstall(): Promise<string[]>;
	/** The build of Forkline that `install` put there; nothing if none is installed, or it holds no copy. */
	installedBuild?(): Promise<string | undefined>;
};
