import {spawnSync} from 'node:child_process';
import {logChild} from './debug-log.js';

/** A program that needs the user's terminal, such as an editor or the view of a session. */
export type TerminalCommand = {program: string; args: string[]; env?: NodeJS.ProcessEnv};

/** Gives the terminal to a program until it exits, and returns whether it succeeded. */
export type LendTerminal = (command: TerminalCommand) => Promise<boolean>;

/** Runs a program on this terminal, with the event loop stopped. `output` is the descriptor that it prints to. */
export function runInForeground({program, args, env}: TerminalCommand, output = 1): boolean {
	const logEnd = logChild(program, 'in the terminal');
	const {status, error} = spawnSync(program, args, {env, stdio: [0, output, 2]});
	logEnd(status === 0 ? undefined : `it ended with code ${status}`);
	if (error) throw error;
	return status === 0;
}
