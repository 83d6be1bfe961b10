import type {Account} from '../../model/sessions/facts.js';
import {type RunResult, run} from '../../system/run.js';
import {applyAccount} from './account.js';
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
