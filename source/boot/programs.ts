import {stateHome} from '../system/home.js';
import {loadProgram} from './program-loader.js';

/** These have a code cache each. The others borrow that of `worker`, so that a command that only reads writes nothing. */
const commonCommands = ['screen', 'new', 'open', 'send', 'fork', 'mcp', 'worker'];

/** These have a bundle of their own. */
const queries = ['list', 'search'];

function findCommandName(args: string[]): string {
	if (args.length === 0) return 'screen';
	return args.find(argument => argument !== '--json') ?? 'list';
}

export function loadCommands(args: string[]) {
	const name = findCommandName(args);
	const isCommon = commonCommands.includes(name);
	const stateFolder = process.env.FORKLINE_PLUGIN_STATE || stateHome();
	// A first listing or search often finds nothing, and so runs little of its code.
	if (queries.includes(name)) return loadProgram({program: 'queries', stateFolder, kind: name, cacheSaves: 8});
	return loadProgram({
		program: 'commands',
		stateFolder,
		kind: isCommon ? name : 'worker',
		cacheSaves: isCommon ? 1 : 0,
	});
}

export function loadHooks([role, stateFolder = '', _settingsFolder, event]: string[]) {
	const kind = [role, event].filter(Boolean).join('.');
	return loadProgram({program: 'hooks', stateFolder, kind, cacheSaves: 1});
}
