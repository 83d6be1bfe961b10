import {ForklineError} from '../../errors.js';
import type {Account} from '../../model/sessions/facts.js';
import {type RunResult, run} from '../../system/run.js';
import {describeTooOld, isOlder, type Requirement, readVersion} from '../version.js';
import {applyAccount} from './account-variables.js';
import {claudePath, findClaude} from './executable.js';

/** Claude Code for a command that calls no model, and so can do without a secret or a program that is gone. */
export function prepareClaude(account?: Account) {
	const {environment} = applyAccount(account);
	return {program: findClaude(environment) ?? claudePath(), env: environment};
}

/** Runs one of Claude Code's own short commands. The first argument is the command's name. */
export function runClaude(
	args: readonly [string, ...string[]],
	{cwd = '/', timeout = 30_000, account}: {cwd?: string; timeout?: number; account?: Account} = {},
): Promise<RunResult> {
	const {program, env} = prepareClaude(account);
	return run(program, args, {action: args[0], cwd, env, timeout});
}

/** The JSON list that a command printed, without what a wrapper printed before it. */
export const skipToList = (printed: string) => printed.slice(Math.max(0, printed.search(/^\[\s*[{\]]/m)));

/** The first release whose `SessionStart` hook tells a `/branch` from a resume. */
export const oldestClaude = '2.1.214';

export const requirement: Requirement = {
	name: 'claude',
	title: 'Claude Code',
	npmPackage: '@anthropic-ai/claude-code',
	oldest: oldestClaude,
	versionLine: /(\d+\.\d+\.\d+)\S* \(Claude Code\)/,
};

/** Claude Code's version, if Forkline can work with it. */
export async function checkVersion(): Promise<string> {
	const path = claudePath();
	const version = await readVersion(path, requirement);
	if (!version.ok) {
		const cause = `${path} did not give its version: ${version.reason}`;
		throw new ForklineError('claude-broken', cause, 'install Claude Code again, or set FORKLINE_CLAUDE to its path');
	}
	if (isOlder(version.value, oldestClaude)) {
		throw new ForklineError('claude-too-old', describeTooOld(requirement, version.value), 'run `claude update`');
	}
	return version.value;
}
