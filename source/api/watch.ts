import {type FSWatcher, watch} from 'node:fs';
import {join} from 'node:path';
import {readJournal} from '../model/journal.js';
import type {Project} from '../store/project.js';
import {attempt} from '../system/files.js';
import {refresh} from '../tracker/refresh.js';
import type {Notice} from '../ui/state/state.js';

/** The most seconds between two looks. Only what is of little moment, such as a branch's name, waits that long. */
const longestRest = 15;

type Listeners = {
	isDue: () => Promise<boolean>;
	/** No session works or waits, so no status can be wrong but by a kill. */
	isCalm: () => boolean;
	onChange: () => void;
	onError: (error: unknown) => void;
	onTick: () => Promise<unknown>;
	onNotice: (notice: Notice) => void;
};

/** Past conversations are read by a process of their own, so that they delay neither the first frame nor a key. */
async function lookBack(project: Project, onNotice: Listeners['onNotice']): Promise<void> {
	const isNew = Object.keys(readJournal(project).sessions).length === 0;
	const moved = isNew && (await import('../features/doctor/moved.js')).movedFrom(project);
	if (moved)
		onNotice({
			text: `This project seems to have moved from ${moved.root}`,
			hint: 'quit, and run `forkline doctor --repair`',
			failed: true,
		});
	else (await import('../store/jobs.js')).startWorker(project, {job: 'past'});
}

/**
 * Calls `onChange` soon after anything is written to the store. Every second, or two while all is calm, it asks
 * `isDue` about what no write announces: a process that was killed, a document that was deleted.
 */
export function watchProject(project: Project, listeners: Listeners): () => void {
	const {isDue, isCalm, onChange, onError, onTick, onNotice} = listeners;
	const folders = [project.store, join(project.store, 'live')];
	const watchers = new Map<string, FSWatcher>();
	let soon: NodeJS.Timeout | undefined;
	let refreshing = false;
	let stopped = false;
	let polledAt = 0;
	let timer = setTimeout(tick, 1000);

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
		polledAt = process.uptime();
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

	async function tick(): Promise<void> {
		// Where asking fails, the poll meets the same error and reports it.
		const due = watchers.size < folders.length || (await isDue().catch(() => true));
		if (stopped) return;
		if (due || process.uptime() - polledAt >= longestRest) poll();
		timer = setTimeout(tick, !due && isCalm() ? 2000 : 1000);
	}

	// This comes before any key is read, so that keys act on the whole store and not on the first frame's part of it.
	process.nextTick(() => {
		poll();
		lookBack(project, onNotice).catch(onError);
	});
	return () => {
		stopped = true;
		clearTimeout(timer);
		clearTimeout(soon);
		for (const watcher of watchers.values()) watcher.close();
	};
}
