// The one way to run a short child process. It uses Node's own `spawn`: launches and hooks cannot wait for execa to load.
import {type SpawnOptions, spawn, spawnSync} from 'node:child_process';
import {errorCode} from '../errors.js';
import {logChild} from './debug-log.js';
import {attempt} from './files.js';

/** What came of asking another program. A caller must look at `ok` before it can reach the value. */
export type Result<Value> = {ok: true; value: Value} | {ok: false; reason: string};

export const succeed = <Value>(value: Value): Result<Value> => ({ok: true, value});

export const fail = (reason: string): Result<never> => ({ok: false, reason});

export type RunOptions = {
	/** What the child is run for, such as `status`. It goes in the debug log, so it holds nothing of the user's. */
	action: string;
	cwd?: string;
	/** The whole environment. By default it is this process's. */
	env?: NodeJS.ProcessEnv;
	input?: string | Buffer;
	/** In milliseconds. */
	timeout?: number;
	/** For a program that leaves a process behind, which would hold its output open. */
	ignoreOutput?: boolean;
	/** An open file that takes its standard output, byte for byte. */
	output?: number;
	/** It gets no terminal, so that neither it nor a child of its own can ask anything there. */
	detached?: boolean;
	/** Gets what the child prints, as it comes. The result then holds none of it. */
	onOutput?: (text: string, stream: 'stdout' | 'stderr') => void;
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

/** How a child went wrong, in Forkline's own words, which are safe to log. */
type Problem = {kind: RunFailure['kind']; words: string; exitCode?: number};

const defaultTimeout = 30_000;

const notStarted = (error: unknown): Problem => ({
	kind: 'not-started',
	words: `it could not be started (${errorCode(error)})`,
});

const timedOut = (timeout: number): Problem => ({
	kind: 'timed-out',
	words: `it gave no answer within ${timeout / 1000} s`,
});

function judgeExit(exitCode: number | null, signal: NodeJS.Signals | null): Problem | undefined {
	if (exitCode === 0) return undefined;
	if (exitCode === null) return {kind: 'failed', words: `it was ended by ${signal}`};
	return {kind: 'failed', exitCode, words: `it exited with code ${exitCode}`};
}

function toResult(problem: Problem | undefined, stdout: string, errorOutput: string): RunResult {
	if (!problem) return {ok: true, value: stdout};
	const {kind, exitCode, words} = problem;
	const stderr = errorOutput.trim();
	const reason = kind === 'failed' && stderr ? stderr : words;
	return {ok: false, kind, exitCode, reason, stdout, stderr};
}

function toSpawnOptions({cwd, env, input, ignoreOutput, output, detached}: RunOptions): SpawnOptions {
	const usual = ignoreOutput ? 'ignore' : 'pipe';
	return {cwd, env, detached, stdio: [input === undefined ? 'ignore' : 'pipe', output ?? usual, usual]};
}

/** Runs a program to its end. It never rejects: a failure is a value. */
export function run(program: string, args: readonly string[], options: RunOptions): Promise<RunResult> {
	const {action, input, onOutput, timeout = defaultTimeout} = options;
	const logEnd = logChild(program, action);
	const stdout: Buffer[] = [];
	const stderr: Buffer[] = [];

	return new Promise(resolve => {
		let timer: NodeJS.Timeout | undefined;
		let finished = false;

		function finish(problem: Problem | undefined): void {
			if (finished) return;
			finished = true;
			clearTimeout(timer);
			logEnd(problem?.words);
			resolve(toResult(problem, Buffer.concat(stdout).toString(), Buffer.concat(stderr).toString()));
		}

		try {
			const child = spawn(program, args, toSpawnOptions(options));
			child.on('error', error => finish(notStarted(error)));
			child.on('close', (exitCode, signal) => finish(judgeExit(exitCode, signal)));
			if (onOutput) {
				child.stdout?.setEncoding('utf8').on('data', text => onOutput(text, 'stdout'));
				child.stderr?.setEncoding('utf8').on('data', text => onOutput(text, 'stderr'));
			} else {
				child.stdout?.on('data', chunk => stdout.push(chunk));
				child.stderr?.on('data', chunk => stderr.push(chunk));
			}
			// A child that exits without reading its input is judged by its exit code.
			child.stdin?.on('error', () => undefined).end(input);
			timer = setTimeout(() => {
				if (options.detached) attempt(() => child.pid && process.kill(-child.pid, 'SIGKILL'));
				child.kill('SIGKILL');
				child.stdout?.destroy();
				child.stderr?.destroy();
				finish(timedOut(timeout));
			}, timeout);
		} catch (error) {
			finish(notStarted(error));
		}
	});
}

function spawnAndWait(program: string, args: readonly string[], options: RunOptions) {
	const {input, timeout = defaultTimeout} = options;
	try {
		const limits = {timeout, killSignal: 'SIGKILL', maxBuffer: Number.POSITIVE_INFINITY} as const;
		const child = spawnSync(program, args, {...toSpawnOptions(options), ...limits, input});
		const printed = {stdout: child.stdout?.toString(), stderr: child.stderr?.toString()};
		if (errorCode(child.error) === 'ETIMEDOUT') return {...printed, problem: timedOut(timeout)};
		if (!child.pid) return {...printed, problem: notStarted(child.error)};
		return {...printed, problem: judgeExit(child.status, child.signal)};
	} catch (error) {
		return {stdout: '', stderr: '', problem: notStarted(error)};
	}
}

/** The same as `run`, for a caller that cannot await. The event loop stops until the child ends. */
export function runSync(program: string, args: readonly string[], options: RunOptions): RunResult {
	const logEnd = logChild(program, options.action);
	const {problem, stdout = '', stderr = ''} = spawnAndWait(program, args, options);
	logEnd(problem?.words);
	return toResult(problem, stdout, stderr);
}
