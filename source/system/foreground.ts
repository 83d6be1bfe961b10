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
	/** It shows a program of another machine, which cannot put the terminal back if the link is lost. */
	mayBeCutOff?: boolean;
};

/** Gives the terminal to a program until it exits, and returns whether it succeeded. */
export type LendTerminal = (command: TerminalCommand) => Promise<boolean>;

const enterAlternateScreen = '\u001b[?1049h\u001b[H\u001b[2J';
const leaveAlternateScreen = '\u001b[?1049l';

/** Turns off what a full-screen program turns on: mouse, focus and paste reports, key modes, margins and colours. */
const resetModes = [
	// This cancels a sequence that was cut in the middle.
	'\u0018',
	...[1, 1000, 1002, 1003, 1004, 1006, 2004, 2026].map(mode => `\u001b[?${mode}l`),
	'\u001b[>4m\u001b[<u\u001b>\u001b(B\u001b[0m\u001b7\u001b[r\u001b8\u001b[?7h\u001b[?25h',
	leaveAlternateScreen,
].join('');

/** What ssh exits with when it has failed itself. */
const sshFailure = 255;

/** Runs a program on this terminal, with the event loop stopped. `output` is the descriptor that it prints to. */
export function runInForeground(command: TerminalCommand, output = 1): boolean {
	const {program, args, env, firstFrame, mayBeCutOff} = command;
	const logEnd = logChild(program, 'in the terminal');
	const terminal = output === 1 ? process.stdout : process.stderr;
	if (firstFrame) terminal.write(`${enterAlternateScreen}${firstFrame.join('\r\n')}\u001b[0m`);
	const {status, error} = spawnSync(program, args, {env, stdio: [0, output, 2]});
	if (firstFrame) terminal.write(leaveAlternateScreen);
	if (mayBeCutOff && (status === sshFailure || status === null)) terminal.write(resetModes);
	logEnd(status === 0 ? undefined : `it ended with code ${status}`);
	if (error) throw error;
	return status === 0;
}

/** Runs a step with the terminal raw, so that keys can be dropped without waiting for the end of their line. */
export async function withRawTerminal<Result>(step: () => Result | Promise<Result>): Promise<Result> {
	if (!process.stdin.isTTY) return step();
	process.stdin.setRawMode(true);
	try {
		return await step();
	} finally {
		process.stdin.setRawMode(false);
	}
}
