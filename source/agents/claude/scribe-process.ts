// One headless Claude Code, spoken to in lines of JSON.
import {execa} from 'execa';
import {logChild} from '../../system/debug-log.js';
import type {Environment} from '../../system/environment.js';
import {claudePath} from './executable.js';
import {parseEvent, type ScribeEvent} from './scribe-events.js';

const timeLimit = 20 * 60_000;

export type ScribeProcess = ReturnType<typeof startScribeProcess>;

export function startScribeProcess(flags: readonly string[], cwd: string, env: Environment) {
	const program = claudePath(env);
	const logEnd = logChild(program, 'scribe');
	const child = execa(program, flags, {
		cwd,
		env,
		extendEnv: false,
		reject: false,
		timeout: timeLimit,
		buffer: {stdout: false},
	});
	const lines = child[Symbol.asyncIterator]();
	let hasEnded = false;
	const send = (message: object) => void child.stdin?.write(`${JSON.stringify(message)}\n`);

	/** The events from here on, until the process ends. */
	async function* readEvents(): AsyncGenerator<ScribeEvent> {
		for (let line = await lines.next(); !line.done; line = await lines.next()) {
			const event = parseEvent(line.value);
			if (event) yield event;
		}
		hasEnded = true;
	}

	return {
		readEvents,
		isListening: () => !hasEnded,

		/** With `shouldQuery` off, the model is not called. `client_composed` keeps an `@path` in the text from being opened. */
		say(content: string, {shouldQuery = true} = {}): void {
			send({type: 'user', message: {role: 'user', content}, shouldQuery, client_composed: true});
		},

		/** Asks Claude Code about itself. Returns nothing if it does not know the question. */
		async inquire(subtype: string): Promise<unknown> {
			send({type: 'control_request', request_id: subtype, request: {subtype}});
			for await (const event of readEvents()) if (event.type === 'control_response') return event.response.response;
			return undefined;
		},

		/** Ends the process if it still runs. Returns its own account of any failure. */
		async end(): Promise<string> {
			const wasRunning = !hasEnded && child.kill();
			await lines.return?.();
			const {stderr, timedOut, failed, exitCode, signal} = await child;
			const ending = signal ? `it was ended by ${signal}` : `it ended with code ${exitCode}`;
			const failure = failed && !wasRunning ? ending : undefined;
			logEnd(failure);
			return timedOut ? 'it took over 20 minutes' : stderr.trim() || (failure ?? '');
		},
	};
}
