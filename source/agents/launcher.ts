import type {Account, SessionSettings} from '../model/sessions/facts.js';
import type {Project} from '../store/project.js';
import type {Permissions} from './powers.js';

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

/** `isOff`: a setting turns the hooks off, so no receipt can come whatever the user answers. */
export type Silence = {cause: string; hint: string; isOff?: boolean};

export type Launcher = {
	/** Throws if the program is missing or too old. Else it says where the program is, and its version if that is known. */
	check(): Promise<{path: string; version?: string}>;

	/** The flags of a new session: its source's, then each list that was given. Throws if one is not allowed. */
	chooseFlags(inherited: readonly string[], ...given: (readonly string[])[]): string[];
	/** The model and the permission mode that some flags ask for. */
	readFlagSettings(flags: readonly string[]): SessionSettings;
	command(request: LaunchRequest): Command | Promise<Command>;
	/** Without these, only the user or an agent with no limits may start it. */
	permissions?(): Promise<Permissions | undefined>;
	/** Why a session would report no status, if that can be told before it starts. */
	explainSilence?(account?: Account, cwd?: string): Silence | undefined;
};
