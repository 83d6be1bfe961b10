import type {Host} from '../hosts/host.js';
import type {Usage} from '../model/handoffs/facts.js';
import type {Account, Conversation, SessionSettings} from '../model/sessions/facts.js';
import type {Session} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import type {Environment} from '../system/environment.js';
import type {Result} from '../system/result.js';
import type {Diagnostics} from './diagnostics.js';
import type {HookEvent, HookReply} from './hook-event.js';
import type {Limits} from './limits.js';
import type {Requests} from './requests.js';
import type {Origin, ProcessRole, RunningProcess} from './running-process.js';
import type {Screen} from './screen.js';
import type {Charge, Step, Transcript} from './transcript.js';

export type {Screen, Shown} from './screen.js';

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
	/** The process of this agent whose tool started this command, if one did. */
	findParentProcess?(): ParentProcess | undefined;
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
	promptBox?: Part<PromptBox>;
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

/** One run of a session, as a launcher is told of it. */
export type LaunchRequest = {
	project: Project;
	session: {id: string; name: string; cwd: string; args: readonly string[]; settings?: SessionSettings};
	run: string;
	prompt?: string;
	/** The id of a conversation to go on with. */
	resume?: string;
	/** The document of the handoff that the session receives. The session must be able to read it. */
	document?: string;
	/** The account that it will run on, if not this shell's. */
	account?: Account;
};

export type Command = {
	program: string;
	args: string[];
	environment: Record<string, string>;
	/** Forkline's status hooks are set to run in it. An agent that lists its processes need not say. */
	reports?: boolean;
};

export type Silence = {cause: string; hint: string};

export type Launcher = {
	/** Throws if the program is missing or too old. Else it says where the program is, and its version if that is known. */
	check(): Promise<{path: string; version?: string}>;

	/** The flags of a new session: its source's, then each list that was given. Throws if one is not allowed. */
	chooseFlags(inherited: readonly string[], ...given: (readonly string[])[]): string[];
	/** The model and the permission mode that some flags ask for. */
	readFlagSettings(flags: readonly string[]): SessionSettings;
	command(request: LaunchRequest): Command | Promise<Command>;
	/** Why a session would report no status, if that can be told before it starts. */
	explainSilence?(account?: Account): Silence | undefined;
};

export type Hooks = {
	/** Nothing, if the input is not from a session that Forkline should track. */
	decode(input: string): HookEvent | undefined;
	/** What the hook prints. */
	encode(event: HookEvent, reply: HookReply): string;
};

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
};

/** A live process of an agent. */
export type SeenProcess = {
	pid: number;
	cwd: string;
	job?: string;
	/** This code runs in one of its hooks. */
	isCaller: boolean;
	/** The account whose list showed it. */
	listedUnder?: Account;
};

export type Accounts = {
	describe(environment: Environment): Account;
	readAccount(process: SeenProcess): Account;
	/** In a hook: the account with what only the process itself can show. */
	correctByHook(account: Account): Account;
	/** The flags that limit what a process may do. They hold no secret. */
	readRestrictions(process: SeenProcess): string[];
	/** The environment for a process that goes on from this session. Throws if a secret of its account is gone. */
	requireEnvironment(session: Session): Environment;
	/** The program that an environment selects. Throws if it is missing. */
	findProgram(environment: Environment): string;
};

/** Where a method takes an account, none means that of this shell. */
export type Processes = {
	findAccount(session: Session): Account | undefined;
	/** The folder that an account's state lies in. Accounts that share it share one list. */
	findHome(account?: Account): string;
	/** This shell's account, for another shell to list. */
	describeShell(): Promise<Account>;
	/** Every live process of an account. */
	list(account?: Account): Promise<Result<RunningProcess[]>>;
	/** Whether it is a script at work, not a session. */
	isHeadless(process: RunningProcess, account?: Account): boolean;
	findRole(pid: number): ProcessRole;
	/** Where the conversation of a job in the agent's own host came from, if it came from another. */
	findOrigin(job: string, account?: Account): Origin | undefined;
	/**
	 * A value that is cheap to get, and that changes when a process starts or ends, or one of `pids` changes its
	 * status. It is absent where the agent cannot show that. A change at or after `since` gives a value that will not last.
	 */
	changeToken(pids: readonly number[], since?: number, account?: Account): string | undefined;
};

export type PastConversation = {id: string; transcript: string; cwd: string; prompt: string; at: number};

export type Transcripts = {
	/** The path of a conversation's transcript, if the agent still has it. */
	find(conversation: Conversation, account?: Account): string | undefined;
	open(path: string): Transcript;
	readOpening(path: string): {cwd: string; prompt: string} | undefined;
	/** What the end of the transcript says of its conversation. */
	readState(path: string): {cwd?: string; title?: string; permissionMode?: string};
	/** The model that the user changed to, if they did. This may read the whole transcript. */
	findChosenModel(path: string): string | undefined;
	/** How a conversation came from the one that its process held before, if its transcript shows that. */
	findSwitch(conversation: Conversation, account?: Account): 'clear' | 'branch' | undefined;
	/** Conversations that may have been held in or under some folders, other than the `known` ones. The first is the project's root. */
	listPast(folders: readonly string[], known: ReadonlySet<string>): PastConversation[];
	/** Without this, a session has no line while it works, and no count of tokens. */
	steps?: Part<Steps>;
};

/** Quick readings of a transcript, which never start from its beginning twice. */
export type Steps = {
	/** Only the end of the file is read. */
	readLastStep(path: string): Step | undefined;
	/** The files that hold a conversation's calls of the model: its transcript, and those of its subagents. */
	listChargeFiles(path: string): string[];
	/** What one of those files holds from a byte offset on. A line that is still being written is left for later. */
	readCharges(file: string, from: number, onCharge: (charge: Charge) => void): {end: number};
};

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

export type PromptBox = {
	/** What is typed at the prompt; nothing if the screen does not end in the ordinary prompt, as under a dialog. */
	typedAtPrompt(screen: string): string | undefined;
	permissionModeShown(screen: string): string | undefined;
};

/** `install` and `uninstall` return a sentence for each change that they made. */
export type Installer = {
	install(): Promise<string[]>;
	uninstall(): Promise<string[]>;
	/** The build of Forkline that `install` put there; nothing if none is installed, or it holds no copy. */
	installedBuild?(): Promise<string | undefined>;
};
