// Loads a bundle. V8's code cache spares each start the parsing and compiling; without it, everything works the same.
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {Script} from 'node:vm';
import {build} from '../build.js';
import {attempt, listFolder, remove, tryStat, writeWhole} from '../system/files.js';
import {stateHome} from '../system/home.js';

const cacheFolder = (stateFolder: string) => join(stateFolder, 'cache');

/** A cache fits one build, one Node, one bundle and one kind of start. */
const findCacheFile = (stateFolder: string, bundle: string, kind: string) =>
	join(cacheFolder(stateFolder), [build, process.version, bundle, kind].join('.'));

const readCache = (cacheFile: string) => attempt(() => readFileSync(cacheFile));

function removeOtherBuilds(folder: string): void {
	for (const name of listFolder(folder)) {
		if (!name.startsWith(build)) remove(join(folder, name));
	}
}

/** V8 drops code that has not run during five full collections. A cache that lacks it would slow every later start, so this keeps a margin. */
const mostCollections = 3;

/** Saving waits until the program has run, so that the cache holds every function that was called. */
function saveCacheLater(stateFolder: string, cacheFile: string, script: Script): void {
	const {GCProfiler}: typeof import('node:v8') = require('node:v8');
	const collections = new GCProfiler();
	collections.start();

	function save(): void {
		clearTimeout(timer);
		process.off('exit', save);
		const full = collections.stop().statistics.filter(({gcType}) => gcType === 'MarkSweepCompact');
		if (full.length > mostCollections) return;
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

type Program = {main: (args: string[]) => Promise<void>};

type Start = {
	program: 'commands' | 'hooks';
	stateFolder: string;
	/** What this start is for, such as `list` or one hook event. Each kind runs other code, so each has its own cache. */
	kind: string;
	savesCache: boolean;
};

/** Loads a program's bundle. The program loads the bundles of large libraries when it needs them. */
function loadProgram({program, stateFolder, kind, savesCache}: Start): Program {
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

/** These have a code cache each. The others borrow that of `worker`, so that a command that only reads writes nothing. */
const commonCommands = ['screen', 'list', 'handoffs', 'new', 'open', 'send', 'fork', 'search', 'mcp', 'worker'];

function findCommandName(args: string[]): string {
	if (args.length === 0) return 'screen';
	return args.find(argument => argument !== '--json') ?? 'list';
}

async function run(start: Start, args: string[]): Promise<void> {
	await loadProgram(start).main(args);
	// With nothing left to do, Node would still take time to free its heap.
	process.once('beforeExit', () => process.exit());
}

export function runCommands(args: string[]): Promise<void> {
	const name = findCommandName(args);
	const isCommon = commonCommands.includes(name);
	const stateFolder = process.env.FORKLINE_PLUGIN_STATE || stateHome();
	return run({program: 'commands', stateFolder, kind: isCommon ? name : 'worker', savesCache: isCommon}, args);
}

export function runHooks(args: string[]): Promise<void> {
	const [role, stateFolder = '', _settingsFolder, event] = args;
	const kind = [role, event].filter(Boolean).join('.');
	return run({program: 'hooks', stateFolder, kind, savesCache: true}, args);
}
