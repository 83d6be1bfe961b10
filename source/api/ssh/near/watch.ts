// The near side asks for each piece of news, so a far machine can neither flood it nor queue up news that is old.
import {setTimeout as pause} from 'node:timers/promises';
import * as z from 'zod/mini';
import {explain} from '../../../errors.js';
import type {Overview, ProjectEvent} from '../../project-api.js';
import {hint, line, orNull} from '../results/fields.js';
import {overviewSchema} from '../results/overview.js';
import type {Connection} from './connection.js';

/** A problem that `isLost` ends the watch. Any `code` of it but `unreachable` needs the user, so a quick retry is of no use. */
export type FarEvent = ProjectEvent & {isLost?: boolean; code?: string};

type Listener = (event: FarEvent) => void;

/** With neither, the last overview is still true. */
const newsSchema = z.object({overview: orNull(overviewSchema), problem: orNull(z.object({message: line, hint}))});

/** The least time between two questions, in milliseconds. */
const rest = 100;

/** Returns a `watch`, whose listeners share one series of questions. */
export function shareWatch(getConnection: () => Promise<Connection>): (listener: Listener) => () => void {
	const listeners = new Set<Listener>();
	let round: AbortController | undefined;
	let latest: Overview | undefined;

	function stop(): void {
		round?.abort();
		round = undefined;
		latest = undefined;
	}

	function tell(event: FarEvent): void {
		for (const listener of [...listeners]) listener(event);
	}

	async function follow(signal: AbortSignal): Promise<void> {
		const connection = await getConnection();
		signal.addEventListener('abort', () => connection.ask({method: 'unwatch'}, z.null()).catch(() => undefined));
		for (let isFirst = true; !signal.aborted; isFirst = false) {
			const {overview, problem} = await connection.ask({method: 'watch', isFirst}, newsSchema, 60_000);
			if (signal.aborted) return;
			latest = overview ?? latest;
			if (problem) tell({type: 'problem', ...problem});
			if (latest && (overview || !problem)) tell({type: 'overview', overview: latest});
			await pause(rest);
		}
	}

	function start(): AbortController {
		const own = new AbortController();
		follow(own.signal).catch(error => {
			if (own.signal.aborted) return;
			const {code, message, hint} = explain(error);
			const told = [...listeners];
			listeners.clear();
			stop();
			for (const listener of told) listener({type: 'problem', code, message, hint, isLost: true});
		});
		return own;
	}

	return listener => {
		listeners.add(listener);
		round ??= start();
		queueMicrotask(() => latest && listeners.has(listener) && listener({type: 'overview', overview: latest}));
		return () => {
			if (listeners.delete(listener) && listeners.size === 0) stop();
		};
	};
}
