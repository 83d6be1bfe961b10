import type {Command} from 'commander';
import * as z from 'zod/mini';
import {usageError} from '../../errors.js';

export type WaitOptions = {wait?: boolean; timeout?: number};

export function parseSeconds(text: string): number {
	const seconds = z.number().check(z.positive()).safeParse(Number(text)).data;
	if (seconds === undefined)
		throw usageError(`"${text}" is not a number of seconds above zero`, 'write it like `--timeout 30`');
	return seconds;
}

export const defaultTimeout = 600;

export const withWait = (command: Command) =>
	command
		.option('--wait', 'return at the receipt')
		.option(
			'--timeout <seconds>',
			`with --wait, fail after this long, with the work still queued (default: ${defaultTimeout})`,
			parseSeconds,
		);

export const withMachine = (command: Command) => command.option('--machine <name>', 'run it on the named machine');

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

export type FlagOptions = {model?: string | boolean; permissionMode?: string; claudeArg?: string[]};

export const withClaudeFlags = (command: Command) =>
	command
		.option('--model <model>', "the agent's model")
		.option('--permission-mode <mode>', "Claude's permission mode")
		.option('--claude-arg <argument>', 'one more argument for Claude Code; may be repeated', repeated);

export const claudeFlags = ({model, permissionMode, claudeArg = []}: FlagOptions) => [
	...(typeof model === 'string' ? ['--model', model] : []),
	...(permissionMode ? ['--permission-mode', permissionMode] : []),
	...claudeArg,
];
