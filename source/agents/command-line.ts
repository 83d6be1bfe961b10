import {dirname} from 'node:path';
import {ForklineError, usageError} from '../errors.js';
import {maskFlags} from '../store/hidden-flags.js';
import {readSettings} from '../store/settings.js';
import {findExecutable} from '../system/executable.js';
import {fill} from '../text/template.js';
import {hookedEnvironment, type Launcher} from './launcher.js';
import {describeTooOld, isOlder, type Requirement, readVersion} from './version.js';

export function findProgram(name: string): string {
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

/** The command line that the `agents` setting gives an agent. It takes the place of the built-in one. */
export const readConfiguredCommand = (agent: string) => new Map(Object.entries(readSettings().agents)).get(agent);

function refuseFlag(agent: string, flag: string, takesModel: boolean): never {
	throw usageError(
		`${agent} cannot be started with "${maskFlags([flag])[0]}": ${takesModel ? 'of the flags for Claude Code, it takes only --model' : 'that is for Claude Code'}`,
		`leave it out; ${agent} starts with its own settings`,
	);
}

/** `chooseFlags` for an agent that takes a model, and none of Claude's flags. The last model counts. */
export function chooseModelFlag(agent: string, flags: readonly string[]): string[] {
	for (let index = 0; index < flags.length; index += 2) {
		if (flags[index] !== '--model' || !flags[index + 1]) refuseFlag(agent, flags[index] ?? '', true);
	}
	return flags.slice(-2);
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
	function readCommandLine() {
		const [program = agent, ...args] = readConfiguredCommand(agent) ?? builtIn();
		const placesPrompt = args.some(argument => argument.includes('{prompt}'));
		return {program: findProgram(program), args: placesPrompt ? args : [...args, '{prompt}']};
	}

	return {
		async check() {
			const path = readCommandLine().program;
			if (!requirement || readConfiguredCommand(agent)) return {path};
			return {path, version: await checkVersion(path, requirement)};
		},
		chooseFlags(_inherited, ...given) {
			const [flag] = given.flat();
			return flag === undefined ? [] : refuseFlag(agent, flag, false);
		},
		readFlagSettings: () => ({}),
		command(request) {
			const {session, prompt = '', document} = request;
			const {program, args} = readCommandLine();
			const values = {prompt, folder: document ? dirname(document) : session.cwd};
			// With no prompt, an empty argument would be taken for one.
			const wanted = args.filter(argument => prompt || argument !== '{prompt}');
			return {program, args: wanted.map(argument => fill(argument, values)), environment: hookedEnvironment(request)};
		},
	};
}
