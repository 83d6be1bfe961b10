// What the scribes of all agents share: a child process with a time limit, whose output is read line by line.
import {execa} from 'execa';
import {ForklineError} from '../errors.js';
import {logChild} from '../system/debug-log.js';
import type {Environment} from '../system/environment.js';
import {attempt} from '../system/files.js';
import {tooLongCode} from './scribe.js';

const mostMinutes = 20;

export const scribeError = (cause: string) =>
	new ForklineError(
		'scribe-failed',
		`the handoff was not written: ${cause.trim().slice(0, 400) || 'it gave no answer'}`,
		'try again',
	);

export const cutOffError = () => scribeError("its answer was cut off at the model's output limit");

export const tooLongError = () =>
	new ForklineError(tooLongCode, "the conversation does not fit the model's window", 'use `--no-model`');

/** Whether a hook with this matcher runs for one of the tools. In doubt, it does. */
export function matchesAny(matcher: string | null | undefined, tools: readonly string[]): boolean {
	const pattern = attempt(() => new RegExp((matcher ?? '').replace(/\s*[,|]\s*/g, '|')));
	return !pattern || tools.some(tool => pattern.test(tool));
}

/** Counts ticks and reads no clock: on a Mac, timers count the time that the lid was closed, but then tick only once. */
function afterMinutesAwake(minutes: number, act: () => void): NodeJS.Timeout {
	let secondsLeft = minutes * 60;
	return setInterval(() => --secondsLeft === 0 && act(), 1000).unref();
}

export type ScribeLaunch = {program: string; args: readonly string[]; cwd: string; environment: Environment};

export function spawnScribe({program, args, cwd, environment}: ScribeLaunch, stdin: 'pipe' | 'ignore' = 'pipe') {
	const logEnd = logChild(program, 'scribe');
	const child = execa(program, args, {
		cwd,
		env: environment,
		extendEnv: false,
		stdin,
		reject: false,
		buffer: {stdout: false},
	});
	const lines = child[Symbol.asyncIterator]();
	let hasEnded = false;
	let timedOut = false;
	const limit = afterMinutesAwake(mostMinutes, () => {
		timedOut = child.kill();
	});

	return {
		hasEnded: () => hasEnded,

		onStderr: (listener: (text: string) => void) => void child.stderr.on('data', data => listener(String(data))),

		send: (message: object) => void child.stdin?.write(`${JSON.stringify(message)}\n`),

		/** The lines from here on, until the process ends. A reader may stop, and another go on. */
		async *readLines(): AsyncGenerator<string> {
			for (let line = await lines.next(); !line.done; line = await lines.next()) yield line.value;
			hasEnded = true;
		},

		/** Ends the process if it still runs. Returns what `findComplaint` finds in its standard error, or else any failure. */
		async end(findComplaint: (stderr: string, hasFailed: boolean) => string): Promise<string> {
			clearInterval(limit);
			const wasRunning = !hasEnded && child.kill();
			hasEnded = true;
			await lines.return?.();
			const {stderr = '', failed, exitCode, signal} = await child;
			const ending = signal ? `it was ended by ${signal}` : `it ended with code ${exitCode}`;
			const failure = failed && !wasRunning ? ending : undefined;
			logEnd(failure);
			if (timedOut) return `it took over ${mostMinutes} minutes`;
			return findComplaint(stderr, failure !== undefined) || (failure ?? '');
		},
	};
}
