// One headless Claude Code, spoken to in lines of JSON.
import type {Environment} from '../../system/environment.js';
import {spawnScribe} from '../scribe-process.js';
import {claudePath} from './executable.js';
import {parseEvent, type ScribeEvent} from './scribe-events.js';

export type ScribeProcess = ReturnType<typeof startScribeProcess>;

export function startScribeProcess(flags: readonly string[], cwd: string, env: Environment) {
	const {send, readLines, hasEnded, end} = spawnScribe({program: claudePath(env), args: flags, cwd, environment: env});

	/** The events from here on, until the process ends. */
	async function* readEvents(): AsyncGenerator<ScribeEvent> {
		for await (const line of readLines()) {
			const event = parseEvent(line);
			if (event) yield event;
		}
	}

	return {
		readEvents,
		isListening: () => !hasEnded(),

		/** With `shouldQuery` off, the model is not called. `client_composed` keeps an `@path` in the text from being opened. */
		say(content: string, {shouldQuery = true} = {}): void {
			send({type: 'user', message: {role: 'user', content}, shouldQuery, client_composed: true});
		},

		/** Asks Claude Code about itself. Returns nothing if it does not know the question. */
		async inquire(subtype: string, more?: object): Promise<unknown> {
			send({type: 'control_request', request_id: subtype, request: {subtype, ...more}});
			for await (const event of readEvents()) if (event.type === 'control_response') return event.response.response;
			return undefined;
		},

		/** Ends the process if it still runs. Returns its own account of any failure. */
		end: () => end(stderr => stderr.trim()),
	};
}
