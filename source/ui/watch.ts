import {type FSWatcher, watch} from 'node:fs';
import {join} from 'node:path';
import {attempt} from '../store/files.js';
import type {Project} from '../store/project.js';
import {refresh} from '../tracker/refresh.js';

const tick = 1000;

/**
 * Calls `onChange` soon after anything is written to the store, and once a second for what no write announces: a
 * process that was killed, a document that was deleted.
 */
export function watchProject(project: Project, onChange: () => void, onError: (error: unknown) => void): () => void {
	const watchers = new Map<string, FSWatcher>();
	let soon: NodeJS.Timeout | undefined;
	let refreshing = false;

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
		for (const folder of [project.store, join(project.store, 'live')]) {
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
			.catch(onError)
			.finally(() => (refreshing = false));
	}

	const timer = setInterval(poll, tick);
	setImmediate(poll);
	return () => {
		clearInterval(timer);
		clearTimeout(soon);
		for (const watcher of watchers.values()) watcher.close();
	};
}
