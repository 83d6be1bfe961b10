import {launchEnvironment} from '../../system/environment.js';
import {type RunResult, run} from '../../system/run.js';
import {claudePath} from './executable.js';

/** Runs one of Claude Code's own short commands. The first argument is the command's name. */
export function runClaude(
	args: readonly [string, ...string[]],
	{cwd = '/', timeout = 30_000} = {},
): Promise<RunResult> {
	return run(claudePath(), args, {action: args[0], cwd, env: launchEnvironment(), timeout});
}
