import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {Script} from 'node:vm';
import {findCacheFile, readCache, saveCacheLater} from './code-cache.js';

type Program = {main: (args: string[]) => Promise<void>};

type Start = {
	program: 'commands' | 'queries' | 'hooks';
	stateFolder: string;
	/** What this start is for, such as `list` or one hook event. Each kind runs other code, so each has its own cache. */
	kind: string;
	savesCache: boolean;
};

/** Loads a program's bundle. The program loads the bundles of large libraries when it needs them. */
export function loadProgram({program, stateFolder, kind, savesCache}: Start): Program {
	const loaded = new Map<string, unknown>();

	function loadBundle(name: string): unknown {
		if (loaded.has(name)) return loaded.get(name);
		const cacheFile = findCacheFile(stateFolder, name, name === program ? kind : 'all');
		const cachedData = readCache(cacheFile);
		const filename = join(__dirname, 'bundles', `${name}.js`);
		const script = new Script(readFileSync(filename, 'latin1'), {filename, cachedData});
		const lacksCache = !cachedData || script.cachedDataRejected;
		if (savesCache && lacksCache) saveCacheLater(stateFolder, cacheFile, script);
		// The build wraps each bundle in a function that takes these four arguments.
		const bundle = {exports: {}};
		script.runInThisContext()(bundle, require, __dirname, loadBundle);
		loaded.set(name, bundle.exports);
		return bundle.exports;
	}

	return loadBundle(program) as Program;
}
