import type {Address} from '../model/sessions/facts.js';
import type {Settings} from '../store/settings.js';
import type {TerminalCommand} from '../system/foreground.js';
import type {Process} from '../system/process.js';
import type {PaneFacts} from './tmux/server.js';

/** For a terminal on another machine: the keys that a tmux around it takes, and the `keys` setting there. */
export type OuterKeys = {
	tmux?: Pick<PaneFacts, 'prefix' | 'prefix2' | 'key-table' | 'bindings'>;
	setting?: Settings['keys'];
};

export type Launch = {
	store: string;
	run: string;
	name: string;
	cwd: string;
	program: string;
	args: string[];
	environment: Record<string, string>;
};

/** How to show a session in this terminal. With no `command`, the terminal has been switched to it already. */
export type Attachment = {
	wayBack: string;
	command?: TerminalCommand;
	/** What the user would have to set for the session to work as in a plain terminal. */
	advice?: string;
};

/** Keeps an agent's process alive when Forkline quits. */
export type Host<Own extends Address = Address> = {
	/** Throws if the host cannot start a session on this machine. */
	check?(): Promise<unknown>;
	start(launch: Launch): Promise<{address: Own; pid?: number}>;
	/** The process has reported for the first time, so what only its start needed can go. */
	onStarted?(store: string, run: string): void;
	/** `ours` is false for a session that the user started in a place of their own. `outerKeys` are remote. */
	attach(address: Own, ours: boolean, outerKeys?: OuterKeys): Promise<Attachment>;
	/** The session's screen, with its colours. */
	preview(address: Own): Promise<string>;
	/** Asks the process to end; the caller waits for it. */
	stop(address: Own, process: Process | undefined): Promise<void>;
};
