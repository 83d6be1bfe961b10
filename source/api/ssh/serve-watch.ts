// The far side of a watch. It keeps only the newest news, until the near side asks.
import {findWant} from '../../model/sessions/attention.js';
import type {Overview, ProjectApi} from '../project-api.js';

type News = {overview?: Overview; problem?: {message: string; hint: string}};

/** How many of the newest sessions, handoffs and messages are sent, beside those that are still of concern. */
const newest = 200;

/** With no news for this many milliseconds, the answer is that there is none. */
const longestWait = 10_000;

function keep<Item>(items: Item[], isOfConcern: (item: Item) => boolean, count = newest): Item[] {
	return items.filter((item, index) => index >= items.length - count || isOfConcern(item));
}

/** Leaves out what has long been over. The sources of a session that is kept stay, so that the tree has its shape. */
export function trimOverview(overview: Overview): Overview {
	const sources = new Map(overview.sessions.map(({id, source}) => [id, source?.session]));
	const current = keep(overview.sessions, session => session.status !== 'ended' || findWant(session) !== undefined);
	const ids = new Set(current.map(({id}) => id));
	// A set's loop also visits what is added to it.
	for (const id of ids) ids.add(sources.get(id) ?? id);
	const sessions = overview.sessions.filter(({id}) => ids.has(id));
	const received = new Set(sessions.map(({handoff}) => handoff));
	const folders = new Set(sessions.map(({cwd}) => cwd));
	return {
		...overview,
		sessions,
		handoffs: keep(
			overview.handoffs,
			({id, state, archived}) => received.has(id) || (state !== 'consumed' && !archived),
		),
		messages: keep(overview.messages, ({state}) => state === 'queued', 50),
		folders: Object.fromEntries(Object.entries(overview.folders).filter(([path]) => folders.has(path))),
	};
}

export function startWatch(api: ProjectApi) {
	let latest: Overview | undefined;
	let problem: News['problem'];
	/** The last overview that was compared, and the last that was sent, as JSON. */
	let compared: Overview | undefined;
	let sent = '';
	let onChange: (() => void) | undefined;
	let giveUp: (() => void) | undefined;

	const stopWatching = api.watch(event => {
		if (event.type === 'overview') latest = event.overview;
		else problem = {message: event.message, hint: event.hint};
		onChange?.();
	});

	function takeNews(): News | undefined {
		const overview = latest && latest !== compared ? trimOverview(latest) : undefined;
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
