// A watch for another machine, which stays small and cheap however long the project's history is.

import * as z from 'zod/mini';
import {type Origin, operation} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {attempt} from '../../system/files.js';
import {listAgents, type Overview, overviewSchema, readOverview, trimOverview} from './overview.js';
import {type ProjectEvent, watchProject} from './watch.js';

/** Reading a long history is slow, so each reading is followed by a rest that is this many times as long. */
const restFactor = 10;

/** Watches a project with about a tenth of a core at most. Each overview is trimmed. */
function watchSparingly(origin: Origin, onEvent: (event: ProjectEvent) => void): () => void {
	const agents = listAgents();
	let last: Overview | undefined;
	let restUntil = 0;
	let timer: NodeJS.Timeout | undefined;

	function readAfterRest(): void {
		timer = undefined;
		restUntil = 0;
		// If this fails, the watch meets the same error and reports it.
		attempt(() => onEvent({type: 'overview', overview: read()}));
	}

	function read(): Overview {
		const start = performance.now();
		if (last && start < restUntil) {
			timer ??= setTimeout(readAfterRest, restUntil - start);
			return last;
		}
		last = trimOverview({...readOverview(origin, false), ...agents});
		restUntil = start + Math.min(2000, (performance.now() - start) * restFactor);
		return last;
	}

	const stop = watchProject(origin.project, read, onEvent);
	return () => {
		clearTimeout(timer);
		stop();
	};
}

type News = {overview?: Omit<Overview, 'machines'>; problem?: {message: string; hint: string}};

/** With no news for this many milliseconds, the answer is that there is none. */
const longestWait = 10_000;

function startWatch(origin: Origin) {
	let latest: Overview | undefined;
	let problem: News['problem'];
	/** The last overview that was compared, and the last that was sent, as JSON. */
	let compared: Overview | undefined;
	let sent = '';
	let onChange: (() => void) | undefined;
	let giveUp: (() => void) | undefined;

	const stopWatching = watchSparingly(origin, event => {
		if (event.type === 'overview') latest = event.overview;
		else problem = {message: event.message, hint: event.hint};
		onChange?.();
	});

	function takeNews(): News | undefined {
		const overview = latest === compared ? undefined : latest;
		const json = overview ? JSON.stringify(overview) : sent;
		const news = {overview: json === sent ? undefined : overview, problem};
		compared = latest;
		sent = json;
		problem = undefined;
		return news.overview || news.problem ? news : undefined;
	}

	function next(): Promise<News> {
		giveUp?.();
		return new Promise(resolve => {
			function answer(news: News = {}): void {
				clearTimeout(timer);
				onChange = undefined;
				giveUp = undefined;
				resolve(news);
			}
			const timer = setTimeout(answer, longestWait);
			giveUp = answer;
			onChange = () => {
				const news = takeNews();
				if (news) answer(news);
			};
			onChange();
		});
	}

	function stop(): void {
		stopWatching();
		giveUp?.();
	}

	return {next, stop};
}

export const watch = operation({
	name: 'watch',
	summary: 'give each new overview as it is asked for; one with neither field says that the last still holds',
	input: z.object({}),
	piece: (): z.ZodMiniType<News> =>
		z.object({
			overview: z.optional(overviewSchema()),
			problem: z.optional(z.object({message: safe.line, hint: safe.hintText})),
		}),
	output: () => z.null(),
	effect: 'reads',
	offeredTo: ['remote'],
	async run(context): Promise<null> {
		const news = startWatch(context);
		context.signal.addEventListener('abort', news.stop);
		for (;;) await context.emit(await news.next());
	},
});
