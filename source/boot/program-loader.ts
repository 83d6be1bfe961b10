import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {Script} from 'node:vm';
import {build} from '../build.js';
import {attempt, listFolder, remove, tryStat, writeWhole} from '../system/files.js';

type Program = {main: (args: string[]) => Promise<void>};

/**
 * Runs the bundles with V8's code cache, which spares each start the parsing and compiling. A cache is for one build,
 * one Node and one kind of start, and is saved late, when it holds all that was run. Without one, all works the same.
 */
export function loadProgram(program: 'commands' | 'hooks', state: string, kind: string, mayWrite: boolean): Program {
	const folder = join(state, 'cache');
	const loaded = new Map<string, unknown>();

	function saveLater(cache: string, script: Script): void {
		const save = () =>
			attempt(() => {
				if (!tryStat(state)) return;
				for (const name of listFolder(folder)) if (!name.startsWith(build)) remove(join(folder, name));
				writeWhole(cache, script.createCachedData(), {durable: true});
			});
		process.on('exit', save);
		// The screen and the MCP server live long, and may not get to exit.
		setTimeout(() => process.off('exit', save) && save(), 400).unref();
	}

	function loadBundle(name: string): unknown {
		if (loaded.has(name)) return loaded.get(name);
		const cache = join(folder, [build, process.version, name, name === program ? kind : 'all'].join('.'));
		const filename = join(__dirname, 'bundles', `${name}.js`);
		const cachedData = attempt(() => readFileSync(cache));
		const script = new Script(readFileSync(filename, 'latin1'), {filename, cachedData});
		if (mayWrite && (!cachedData || script.cachedDataRejected)) saveLater(cache, script);
		const bundle = {exports: {}};
		script.runInThisContext()(bundle, require, __dirname, loadBundle);
		loaded.set(name, bundle.exports);
		return bundle.exports;
	}

	return loadBundle(program) as Program;
}
