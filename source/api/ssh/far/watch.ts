// The far side of a watch. It keeps only the newest news, until the near side asks.
import type {Place} from '../../operations/operation.js';
import type {Overview} from '../../overview.js';
import {watchSparingly} from './sparing-watch.js';

type News = {overview?: Overview; problem?: {message: string; hint: string}};

/** With no news for this many milliseconds, the answer is that there is none. */
const longestWait = 10_000;

export function startWatch(place: Place) {
	let latest: Overview | undefined;
	let problem: News['problem'];
	/** The last overview that was compared, and the last that was sent, as JSON. */
	let compared: Overview | undefined;
	let sent = '';
	let onChange: (() => void) | undefined;
	let giveUp: (() => void) | undefined;

	const stopWatching = watchSparingly(place, event => {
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
