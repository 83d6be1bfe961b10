import type {Project} from '../../store/project.js';
import {pause} from '../../system/wait.js';
import type {Pace} from './pace.js';
import type {Match} from './ranking.js';
import {type SearchResult, search} from './search.js';

/** `store` tells the match's project from every other. */
export type PlacedMatch = Match & {store: string};

/** `read` is in bytes, and is there once a file that has no index is being read. */
export type SearchReport = Omit<SearchResult, 'matches'> & {
	matches: PlacedMatch[];
	read: {done: number; total: number} | null;
	isDone: boolean;
};

const reportInterval = 150;

/** Runs a search, and tells how it stands every moment until it is done. */
export async function* streamSearch(
	projects: readonly Project[],
	{query, limit}: {query: string; limit: number},
	pace: Pace,
): AsyncGenerator<SearchReport> {
	const stores = new Map(projects.map(({root, store}) => [root, store]));
	const place = (match: Match) => ({...match, store: stores.get(match.project) ?? match.project});
	const matches: PlacedMatch[] = [];
	let read: SearchReport['read'] = null;
	const searching = search({
		query,
		limit,
		pace,
		scopes: projects.map(project => ({project})),
		onMatches: found => void matches.push(...found.map(place)),
		onProgress(done, total) {
			read = {done, total};
		},
	});
	for (;;) {
		const result = await Promise.race([searching, pause(reportInterval)]);
		const {more = false, warnings = []} = result ?? {};
		yield {matches: [...matches], read, more, warnings, isDone: result !== undefined};
		if (result) return;
	}
}
