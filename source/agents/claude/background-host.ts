// Claude Code's own `claude --bg`, as a host.

import {stripVTControlCharacters} from 'node:util';
import {ForklineError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import type {Attachment, Launch} from '../../hosts/host.js';
import {noteViewer} from '../../hosts/viewers.js';
import type {Address} from '../../model/sessions/facts.js';
import {runFile} from '../../model/sessions/run-status.js';
import type {Environment} from '../../system/environment.js';
import {run as runProgram} from '../../system/run.js';
import {isOfTheTerminal} from '../../system/terminal-environment.js';
import {describeAccount, selectsAccount} from './account-variables.js';
import {prepareClaude, runClaude} from './cli.js';
import {claudeHome} from './home.js';
import {readSupervisorEnvironment} from './process-files.js';
import {replay} from './replay.js';
import {listSettingsVariables, putEnvironmentIn, takeEnvironmentOut} from './settings.js';

type Job = Extract<Address, {host: 'background'}>;

function launchError(said: string, cwd: string): ForklineError {
	if (/not trusted/i.test(said)) {
		return new ForklineError(
			'needs-trust',
			`Claude Code needs you to trust ${cwd}, and cannot ask in background mode`,
			'run `claude` there once and answer its question, then try again',
		);
	}
	return new ForklineError('launch-failed', `Claude Code did not start: ${said}`, hint`run ${step('doctor')}`);
}

/** What Claude Code sends as its credentials, for a system that does not show which of them the supervisor has. */
const credentials = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'];

/** Settings cannot remove a variable, so those of the supervisor's account that the session must not have are made empty. */
function blankOtherAccount(environment: Environment, cwd: string): Environment {
	const account = describeAccount(environment);
	const supervisor = readSupervisorEnvironment(account);
	const unseen = process.platform === 'linux' ? [] : credentials;
	const inherited = supervisor ? Object.keys(supervisor).filter(selectsAccount) : unseen;
	const fromSettings = listSettingsVariables(claudeHome(account), cwd);
	const unwanted = inherited.filter(name => !(name in environment) && !fromSettings.includes(name));
	return Object.fromEntries(unwanted.map(name => [name, '']));
}

export async function start({store, run, cwd, program, args, environment}: Launch): Promise<{address: Job}> {
	// A session inherits from the supervisor, which an earlier shell may have started. Settings do reach it.
	const settings = runFile(store, run, 'settings');
	const variables = Object.entries(environment).filter(([name]) => !isOfTheTerminal(name));
	putEnvironmentIn(settings, {...blankOtherAccount(environment, cwd), ...Object.fromEntries(variables)});

	const result = await runProgram(program, ['--bg', ...args], {action: '--bg', cwd, env: environment});
	const printed = result.ok ? result.value : result.stdout;
	const job = /^backgrounded \S+ (\w+)/m.exec(stripVTControlCharacters(printed))?.[1];
	if (job) return {address: {host: 'background', job}};
	takeEnvironmentOut(settings);
	const complaint = result.ok ? '' : result.reason.replace('Starting background service…', '').trim();
	throw launchError(complaint || printed.trim(), cwd);
}

/** Claude has read its settings file by its first hook, so the environment's values need not stay on disk. */
export function onStarted(store: string, run: string): void {
	takeEnvironmentOut(runFile(store, run, 'settings'));
}

export async function attach({job, account}: Job): Promise<Attachment> {
	return {wayBack: 'ctrl+z', command: noteViewer(job, {...prepareClaude(account), args: ['attach', job]})};
}

async function askAboutJob(command: 'logs' | 'stop', {job, account}: Job): Promise<string> {
	const result = await runClaude([command, job], {account});
	if (result.ok) return result.value;
	throw new ForklineError(
		'claude-failed',
		`\`claude ${command}\` failed: ${result.reason}`,
		hint`run ${step('doctor')}`,
	);
}

export async function preview(job: Job): Promise<string> {
	const output = await askAboutJob('logs', job);
	return replay(output.trimEnd());
}

/** A signal would not do: the supervisor starts a killed session again. */
export async function stop(job: Job): Promise<void> {
	await askAboutJob('stop', job);
}
