import {type FSWatcher, watch} from 'node:fs';
import {join} from 'node:path';
import {attempt} from '../store/files.js';
import type {Project} from '../store/project.js';
import {readJournal} from '../tracker/journal.js';
import {refresh} from '../tracker/refresh.js';
import type {Notice} from './state.js';

/** The most seconds between two looks. Only what is of little moment, such as a branch's name, waits that long. */
const longestRest = 10;

type Listeners = {
	isDue: () => boolean;
	onChange: () => void;
	onError: (error: unknown) => void;
	onTick: () => Promise<unknown>;
	onNotice: (notice: Notice) => void;
};

/** Past conversations are read by a process of their own, so that they delay neither the first frame nor a key. */
async function lookBack(project: Project, onNotice: Listeners['onNotice']): Promise<void> {
	const isNew = Object.keys(readJournal(project).sessions).length === 0;
	const moved = isNew && (await import('../actions/moved.js')).movedFrom(project);
	if (moved)
		onNotice({
			text: `This project seems to have moved from ${moved.root}`,
			hint: 'quit, and run `forkline doctor --repair`',
			failed: true,
		});
	else (await import('../actions/worker.js')).startWorker(project, {job: 'past'});
}

/**
 * Calls `onChange` soon after anything is written to the store. Once a second it asks `isDue` about what no write
 * announces: a process that was killed, a document that was deleted.
 */
export function watchProject(project: Project, {isDue, onChange, onError, onTick, onNotice}: Listeners): () => void {
	const folders = [project.store, join(project.store, 'live')];
	const watchers = new Map<string, FSWatcher>();
	let soon: NodeJS.Timeout | undefined;
	let refreshing = false;
	let rested = 0;

	function look(): void {
		try {
			onChange();
		} catch (error) {
			onError(error);
		}
	}

	function lookSoon(): void {
		soon ??= setTimeout(() => {
			soon = undefined;
			look();
		}, 15);
	}

	function poll(): void {
		rested = 0;
		for (const folder of folders) {
			const watcher = watchers.has(folder) ? undefined : attempt(() => watch(folder, lookSoon));
			if (watcher)
				watchers.set(
					folder,
					watcher.on('error', () => watchers.delete(folder)),
				);
		}
		look();
		if (refreshing) return;
		refreshing = true;
		refresh(project)
			.then(onTick)
			.catch(onError)
			.finally(() => (refreshing = false));
	}

	const timer = setInterval(() => {
		// Where asking fails, the look meets the same error and reports it.
		if (++rested >= longestRest || watchers.size < folders.length || attempt(isDue) !== false) poll();
	}, 1000);
	// This comes before any key is read, so that keys act on the whole store and not on the first frame's part of it.
	process.nextTick(() => {
		poll();
		lookBack(project, onNotice).catch(onError);
	});
	return () => {
		clearInterval(timer);
		clearTimeout(soon);
		for (const watcher of watchers.values()) watcher.close();
	};
}
