import {chooseModelFlag, commandLineLauncher, readConfiguredCommand} from '../command-line.js';
import {type Command, hookedEnvironment, type Launcher, type LaunchRequest} from '../launcher.js';
import type {Requirement} from '../version.js';
import {findProgram} from './accounts.js';
import {explainHookProblem, readsConfigFlag, setHooks} from './hook-settings.js';
import {choosePermissionFlags} from './permission-mode.js';

/** The oldest is the first release that takes `--no-daemon`. */
export const requirement: Requirement = {
	name: 'codex',
	title: 'Codex',
	npmPackage: '@openai/codex',
	oldest: '0.156.0',
	versionLine: /^codex-cli (\d+\.\d+\.\d+)/,
};

/** It checks the program, and starts a command line that the user has configured. */
const plain = commandLineLauncher('codex', () => ['codex'], requirement);

const isConfigured = () => readConfiguredCommand('codex') !== undefined;

/** Codex's sandbox reads everywhere, so a receiver needs no flag to read its document. */
async function command(request: LaunchRequest): Promise<Command> {
	if (isConfigured() && !request.resume) return plain.command(request);
	const {session, prompt, resume, account} = request;
	const program = findProgram();
	const byConfigFlag = await readsConfigFlag(program, account);
	const model = session.settings?.model ?? session.args[1];
	const effort = byConfigFlag ? session.settings?.effort : undefined;
	const args = [
		...(resume ? ['resume'] : []),
		// The shared server would not have this session's environment.
		'--no-daemon',
		...setHooks(byConfigFlag, account),
		...choosePermissionFlags(session.settings?.permissionMode, byConfigFlag),
		...(model ? [`--model=${model}`] : []),
		...(effort ? ['--config', `model_reasoning_effort=${JSON.stringify(effort)}`] : []),
		'--',
		...(resume ? [resume] : []),
		...(prompt ? [prompt] : []),
	];
	return {
		program,
		args,
		environment: hookedEnvironment(request),
		reports: !explainHookProblem(account, session.cwd)?.isOff,
	};
}

export const launcher: Launcher = {
	check: plain.check,
	chooseFlags: (inherited, ...given) =>
		isConfigured() ? plain.chooseFlags(inherited, ...given) : chooseModelFlag('codex', [...inherited, ...given.flat()]),
	readFlagSettings: flags => ({model: chooseModelFlag('codex', flags)[1]}),
	command,
	permissions: async () => (isConfigured() ? undefined : import('./permissions.js')),
	explainHookProblem: (account, cwd) => (isConfigured() ? undefined : explainHookProblem(account, cwd)),
};
