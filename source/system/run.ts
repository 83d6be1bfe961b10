// The one way to run a short child process. It uses Node's own `spawn`: launches and hooks cannot wait for execa to load.
import {spawn} from 'node:child_process';
import {errorCode} from '../errors.js';
import {logChild} from './debug-log.js';

export type RunOptions = {
	/** What the child is run for, such as `status`. It goes in the debug log, so it holds nothing of the user's. */
	action: string;
	cwd?: string;
	/** The whole environment. By default it is this process's. */
	env?: NodeJS.ProcessEnv;
	input?: string;
	timeout?: number;
	/** For a program that leaves a process behind, which would hold its output open. */
	ignoreOutput?: boolean;
};

export type RunFailure = {
	ok: false;
	kind: 'not-started' | 'timed-out' | 'failed';
	exitCode?: number;
	/** The program's own complaint, else how it ended. */
	reason: string;
	stdout: string;
	stderr: string;
};

/** The value is what the program printed on standard output. This is a `Result`. */
export type RunResult = {ok: true; value: string} | RunFailure;

type Ending = {kind: RunFailure['kind']; words: string; exitCode?: number};

export function run(program: string, args: readonly string[], options: RunOptions): Promise<RunResult> {
	const {action, cwd, env, input, timeout = 30_000, ignoreOutput} = options;
	const logEnd = logChild(program, action);
	const output = ignoreOutput ? 'ignore' : 'pipe';
	const printed = {stdout: [] as Buffer[], stderr: [] as Buffer[]};

	return new Promise(resolve => {
		let timer: NodeJS.Timeout | undefined;
		let finished = false;

		function finish(ending?: Ending) {
			if (finished) return;
			finished = true;
			clearTimeout(timer);
			logEnd(ending?.words);
			const stdout = Buffer.concat(printed.stdout).toString();
			const stderr = Buffer.concat(printed.stderr).toString().trim();
			if (!ending) return resolve({ok: true, value: stdout});
			const {kind, exitCode, words} = ending;
			const reason = kind === 'failed' && stderr ? stderr : words;
			resolve({ok: false, kind, exitCode, reason, stdout, stderr});
		}

		const notStarted = (error: unknown) =>
			finish({kind: 'not-started', words: `it could not be started (${errorCode(error)})`});

		try {
			const child = spawn(program, args, {cwd, env, stdio: [input === undefined ? 'ignore' : 'pipe', output, output]});
			child.on('error', notStarted);
			child.stdout?.on('data', chunk => printed.stdout.push(chunk));
			child.stderr?.on('data', chunk => printed.stderr.push(chunk));
			// A child that exits without reading its input is judged by its exit code.
			child.stdin?.on('error', () => undefined).end(input);
			child.on('close', (exitCode, signal) => {
				if (exitCode === 0) finish();
				else if (exitCode === null) finish({kind: 'failed', words: `it was ended by ${signal}`});
				else finish({kind: 'failed', exitCode, words: `it exited with code ${exitCode}`});
			});
			timer = setTimeout(() => {
				child.kill('SIGKILL');
				child.stdout?.destroy();
				child.stderr?.destroy();
				finish({kind: 'timed-out', words: `it gave no answer within ${timeout / 1000} s`});
			}, timeout);
		} catch (error) {
			notStarted(error);
		}
	});
}
