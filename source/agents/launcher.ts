import {basename, join} from 'node:path';
import type {Account, SessionSettings} from '../model/sessions/facts.js';
import type {Project} from '../store/project.js';
import {runtimePath} from '../store/runtime.js';
import {launchEnvironment} from '../system/environment.js';
import {settingsHome, stateHome} from '../system/home.js';
import {quoteForShell} from '../text/template.js';
import type {Permissions} from './permissions.js';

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
export type HookProblem = {cause: string; hint: string; isOff?: boolean};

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
	explainHookProblem?(account?: Account, cwd?: string): HookProblem | undefined;
};

/** It holds Forkline's own paths alone, and is the same for every session. With `exec`, the hook's parent is the agent. */
export function reportCommand(agent: string, event: string): string {
	const words = [runtimePath('node'), runtimePath('current', 'hook.cjs'), 'report', stateHome(), settingsHome()];
	return `exec ${[...words, event, agent].map(quoteForShell).join(' ')}`;
}

/** This shell's environment, with the variables by which a hook finds its run, and a receipt's hook its session. */
export const hookedEnvironment = ({project, session, run}: LaunchRequest) => ({
	...launchEnvironment(),
	FORKLINE_RUN: join(basename(project.store), run),
	FORKLINE_RECEIVER: join(basename(project.store), session.id),
});
