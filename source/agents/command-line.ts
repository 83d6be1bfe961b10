import {basename, dirname, join} from 'node:path';
import {ForklineError} from '../errors.js';
import {readSettings} from '../store/settings.js';
import {launchEnvironment} from '../system/environment.js';
import {findExecutable} from '../system/executable.js';
import {fill} from '../text/template.js';
import type {Launcher} from './agent.js';

function findProgram(name: string): string {
	const path = findExecutable(name);
	if (path) return path;
	throw new ForklineError(
		'agent-missing',
		`the program "${name}" was not found`,
		'install it, or give its path in the `agents` setting',
	);
}

/**
 * Starts an agent from a command line with `{prompt}` and `{folder}` in it. With no `{prompt}`, the prompt is the last
 * argument. A command line in the `agents` setting takes the place of the built-in one.
 */
export function commandLineLauncher(agent: string, builtIn: () => string[] = () => []): Launcher {
	function readCommandLine() {
		const configured = new Map(Object.entries(readSettings().agents)).get(agent);
		const [program = agent, ...args] = configured ?? builtIn();
		const placesPrompt = args.some(argument => argument.includes('{prompt}'));
		return {program: findProgram(program), args: placesPrompt ? args : [...args, '{prompt}']};
	}

	return {
		check: async () => ({path: readCommandLine().program}),
		chooseFlags: () => [],
		readFlagSettings: () => ({}),
		command({project, session, prompt = '', document = ''}) {
			const {program, args} = readCommandLine();
			return {
				program,
				args: args.map(argument => fill(argument, {prompt, folder: dirname(document)})),
				environment: {...launchEnvironment(), FORKLINE_RECEIVER: join(basename(project.store), session.id)},
			};
		},
	};
}
