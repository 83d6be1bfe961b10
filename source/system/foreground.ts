import {spawnSync} from 'node:child_process';
import {logChild} from './debug-log.js';

/** A program that needs the user's terminal, such as an editor or the view of a session. */
export type TerminalCommand = {
	program: string;
	args: string[];
	env?: NodeJS.ProcessEnv;
	drawsAtOnce?: boolean;
	/** Lines to show while the program starts. */
	firstFrame?: string[];
};

/** Gives the terminal to a program until it exits, and returns whether it succeeded. */
export type LendTerminal = (command: TerminalCommand) => Promise<boolean>;

const enterAlternateScreen = '\u001b[?1049h\u001b[H\u001b[2J';
const leaveAlternateScreen = '\u001b[?1049l';

/** Runs a program on this terminal, with the event loop stopped. `output` is the descriptor that it prints to. */
export function runInForeground({program, args, env, firstFrame}: TerminalCommand, output = 1): boolean {
	const logEnd = logChild(program, 'in the terminal');
	const terminal = output === 1 ? process.stdout : process.stderr;
	if (firstFrame) terminal.write(`${enterAlternateScreen}${firstFrame.join('\r\n')}\u001b[0m`);
	const {status, error} = spawnSync(program, args, {env, stdio: [0, output, 2]});
	if (firstFrame) terminal.write(leaveAlternateScreen);
	logEnd(status === 0 ? undefined : `it ended with code ${status}`);
	if (error) throw error;
	return status === 0;
}
