// V8's code cache spares each start the parsing and compiling of a bundle. Without it, everything works the same.
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import type {Script} from 'node:vm';
import {build} from '../build.js';
import {attempt, listFolder, remove, tryStat, writeWhole} from '../system/files.js';

const cacheFolder = (stateFolder: string) => join(stateFolder, 'cache');

/** A cache fits one build, one Node, one bundle and one kind of start. */
export const findCacheFile = (stateFolder: string, bundle: string, kind: string) =>
	join(cacheFolder(stateFolder), [build, process.version, bundle, kind].join('.'));

export const readCache = (cacheFile: string) => attempt(() => readFileSync(cacheFile));

function removeOtherBuilds(folder: string): void {
	for (const name of listFolder(folder)) {
		if (!name.startsWith(build)) remove(join(folder, name));
	}
}

/** Saving waits until the program has run, so that the cache holds every function that was called. */
export function saveCacheLater(stateFolder: string, cacheFile: string, script: Script): void {
	function save(): void {
		clearTimeout(timer);
		process.off('exit', save);
		// A cache is no reason to create the state folder.
		if (!tryStat(stateFolder)) return;
		attempt(() => {
			removeOtherBuilds(cacheFolder(stateFolder));
			writeWhole(cacheFile, script.createCachedData(), {durable: true});
		});
	}

	process.on('exit', save);
	// The screen and the MCP server live long, and may be killed before they exit.
	const timer = setTimeout(save, 400).unref();
}
