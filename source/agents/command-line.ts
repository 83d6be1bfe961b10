import {basename, dirname, join} from 'node:path';
import {ForklineError} from '../errors.js';
import {readSettings} from '../store/settings.js';
import {launchEnvironment} from '../system/environment.js';
import {findExecutable} from '../system/executable.js';
import {fill} from '../text/template.js';
import type {Launcher} from './agent.js';
import {describeTooOld, isOlder, type Requirement, readVersion} from './version-check.js';

function findProgram(name: string): string {
	const path = findExecutable(name);
	if (path) return path;
	throw new ForklineError(
		'agent-missing',
		`the program "${name}" was not found`,
		'install it, or give its path in the `agents` setting',
	);
}

/** A program that gives no version is let through: its launch will show whether it works. */
async function checkVersion(path: string, requirement: Requirement): Promise<string | undefined> {
	const version = await readVersion(path, requirement);
	if (!version.ok) return undefined;
	if (!isOlder(version.value, requirement.oldest)) return version.value;
	const hint = `update it, as with \`npm install --global ${requirement.npmPackage}\``;
	throw new ForklineError('agent-too-old', describeTooOld(requirement, version.value), hint);
}

/**
 * Starts an agent from a command line with `{prompt}` and `{folder}` in it. With no `{prompt}`, the prompt is the last
 * argument. A command line in the `agents` setting takes the place of the built-in one, and of its requirement.
 */
export function commandLineLauncher(
	agent: string,
	builtIn: () => string[] = () => [],
	requirement?: Requirement,
): Launcher {
	const readConfigured = () => new Map(Object.entries(readSettings().agents)).get(agent);

	function readCommandLine() {
		const [program = agent, ...args] = readConfigured() ?? builtIn();
		const placesPrompt = args.some(argument => argument.includes('{prompt}'));
		return {program: findProgram(program), args: placesPrompt ? args : [...args, '{prompt}']};
	}

	return {
		async check() {
			const path = readCommandLine().program;
			if (!requirement || readConfigured()) return {path};
			return {path, version: await checkVersion(path, requirement)};
		},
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
