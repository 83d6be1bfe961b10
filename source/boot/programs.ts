import {stateHome} from '../system/home.js';
import {loadProgram} from './program-loader.js';

/** These have a code cache each. The others borrow that of `worker`, so that a command that only reads writes nothing. */
const commonCommands = ['screen', 'list', 'new', 'open', 'send', 'fork', 'search', 'mcp', 'worker'];

/** These have a bundle of their own. */
const queries = ['list', 'search'];

/** The small bundle cannot reach another machine. */
const mayNameMachine = (args: string[]) =>
	args.includes('--all-machines') || args.some((word, index) => /^--line[= ][^ ]+:/.test(`${word} ${args[index + 1]}`));

function findCommandName(args: string[]): string {
	if (args.length === 0) return 'screen';
	return args.find(argument => argument !== '--json') ?? 'list';
}

export function loadCommands(args: string[]) {
	const name = findCommandName(args);
	const isCommon = commonCommands.includes(name);
	const stateFolder = process.env.FORKLINE_PLUGIN_STATE || stateHome();
	const program = queries.includes(name) && !mayNameMachine(args) ? 'queries' : 'commands';
	return loadProgram({program, stateFolder, kind: isCommon ? name : 'worker', savesCache: isCommon});
}

export function loadHooks([role, stateFolder = '', _settingsFolder, event]: string[]) {
	const kind = [role, event].filter(Boolean).join('.');
	return loadProgram({program: 'hooks', stateFolder, kind, savesCache: true});
}
