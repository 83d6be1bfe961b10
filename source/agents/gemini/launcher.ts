import {relative} from 'node:path';
import {handoffsFolder} from '../../model/handoffs/folder.js';
import {runtimePath} from '../../store/runtime.js';
import {chooseModelFlag, commandLineLauncher, findProgram, readConfiguredCommand} from '../command-line.js';
import {type Command, hookedEnvironment, type Launcher, type LaunchRequest} from '../launcher.js';
import {bareVersionLine, type Requirement} from '../version.js';
import {explainHookProblem} from './install.js';
import {isInside, readTrust, realFolder, trustedFoldersPath} from './settings.js';
import {promptVariable, runVariable, withoutNesting} from './variables.js';

/** The oldest is the first release that has hooks on by default. */
export const requirement: Requirement = {
	name: 'gemini',
	title: 'Gemini',
	npmPackage: '@google/gemini-cli',
	oldest: '0.26.0',
	versionLine: bareVersionLine,
};

const configured = commandLineLauncher('gemini', () => ['gemini'], requirement);

/** A receiver needs its document, and the earlier ones of its line. Any other folder may hold what is private. */
function listReadingFlags({project, session, document}: LaunchRequest): string[] {
	const folder = handoffsFolder(project);
	if (!document || !isInside(document, folder) || isInside(folder, session.cwd)) return [];
	// Gemini splits this value at each comma.
	return [`--include-directories=${folder.includes(',') ? relative(session.cwd, folder) : folder}`];
}

function listArguments(request: LaunchRequest): string[] {
	const {session, prompt, resume} = request;
	const mode = session.settings?.permissionMode;
	const flags = [...session.args, ...(mode ? [`--approval-mode=${mode}`] : []), ...listReadingFlags(request)];
	// Given both, Gemini sends the prompt before it has loaded the conversation, and saves the turn half in each.
	if (prompt) return [...flags, `--prompt-interactive=${prompt}`];
	return resume ? [...flags, `--resume=${resume}`] : flags;
}

function makeEnvironment(request: LaunchRequest): Command['environment'] {
	const hooked = hookedEnvironment(request);
	return {
		...withoutNesting(hooked),
		[runVariable]: hooked.FORKLINE_RUN,
		...(request.prompt && {[promptVariable]: request.run}),
	};
}

async function command(request: LaunchRequest): Promise<Command> {
	const environment = makeEnvironment(request);
	if (readConfiguredCommand('gemini')) return {...(await configured.command(request)), environment};
	const {cwd} = request.session;
	const reports = explainHookProblem(request.account, cwd) === undefined;
	const direct = {program: findProgram('gemini'), args: listArguments(request), environment, reports};
	if (readTrust(cwd, environment) !== 'undecided') return direct;

	const script = runtimePath('current', 'assets', 'gemini-after-trust.sh');
	const answer = [trustedFoldersPath(environment), `${JSON.stringify(realFolder(cwd))}:`];
	return {...direct, program: '/bin/sh', args: [script, ...answer, direct.program, ...direct.args]};
}

export const launcher: Launcher = {
	check: configured.check,
	chooseFlags(inherited, ...given) {
		if (readConfiguredCommand('gemini')) return configured.chooseFlags(inherited, ...given);
		return chooseModelFlag('gemini', [...inherited, ...given.flat()]);
	},
	readFlagSettings: ([, model]) => ({model}),
	explainHookProblem,
	command,
	permissions: async () => (readConfiguredCommand('gemini') ? undefined : import('./permissions.js')),
};
