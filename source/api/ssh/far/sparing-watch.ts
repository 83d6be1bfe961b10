// A watch that stays small and cheap, however long the project's history is.
import {findWant} from '../../../model/sessions/attention.js';
import {attempt} from '../../../system/files.js';
import type {Place} from '../../operations/operation.js';
import {listAgents, type Overview, readOverview} from '../../overview.js';
import type {ProjectEvent} from '../../project-api.js';
import {watchProject} from '../../watch.js';

/** How many of the newest sessions, handoffs and messages are sent, beside those that are still of concern. */
const newest = 200;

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

/** Reading a long history is slow, so each reading is followed by a rest that is this many times as long. */
const restFactor = 10;

/** Watches a project with about a tenth of a core at most. Each overview is trimmed. */
export function watchSparingly(place: Place, onEvent: (event: ProjectEvent) => void): () => void {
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
		last = trimOverview({...readOverview(place, false), ...agents});
		restUntil = start + Math.min(2000, (performance.now() - start) * restFactor);
		return last;
	}

	const stop = watchProject(place.project, read, onEvent);
	return () => {
		clearTimeout(timer);
		stop();
	};
}
