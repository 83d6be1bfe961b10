import {explain} from '../../errors.js';
import {pause} from '../../system/wait.js';
import {searchEverywhere} from '../project/search.js';
import {currentFound, searchKey} from '../state/find.js';
import type {SearchReport} from '../state/state.js';
import type {LoadTask} from './follower.js';

/** Milliseconds without a key before a search starts. */
const typingPause = 180;
const limit = 100;

const nothingFound: SearchReport = {matches: [], read: null, more: false, warnings: [], isDone: true};

/** Searches what was said for the words in the find field, and shows the matches as they come. */
export async function loadMatches(task: LoadTask): Promise<void> {
	const {mode: find} = task.getState();
	if (find.kind !== 'find' || currentFound(find)?.isDone) return;
	const request = searchKey(find);
	if (request === undefined) return;

	const show = (report: SearchReport, failure?: string) => {
		const {mode} = task.getState();
		if (mode.kind !== 'find') return;
		const before = currentFound(mode);
		// A search that was left for a match starts again, and its earlier matches stay until it is as far.
		const isBehind = before && !report.isDone && report.matches.length < before.matches.length;
		const {matches} = isBehind ? before : report;
		task.update({mode: {...mode, found: {...report, matches, request, failure, chosen: before?.chosen}}});
	};

	await pause(typingPause);
	const api = task.findApi(task.getState());
	const input = {query: find.field.value, allProjects: Boolean(find.allProjects), limit};
	await searchEverywhere(api, {...input, signal: task.signal}, show).catch(error =>
		show(nothingFound, explain(error).message),
	);
}
