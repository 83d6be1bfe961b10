import {execFile} from 'node:child_process';
import {launchEnvironment} from '../../system/environment.js';
import {claudePath} from './executable.js';

/**
 * Runs one of Claude Code's own short commands. The caller judges the outcome. The screen and `list` do this for each
 * census, so it does without execa, whose loading would add a fifth to the cost.
 */
export function runClaude(args: readonly string[], {cwd = '/', timeout = 30_000} = {}) {
	const options = {cwd, env: launchEnvironment(), timeout, killSignal: 'SIGKILL', maxBuffer: 1 << 26} as const;
	return new Promise<{failed: boolean; stdout: string; stderr: string}>(resolve => {
		execFile(claudePath(), args, options, (error, stdout, stderr) =>
			resolve({failed: error !== null, stdout: stdout.trimEnd(), stderr: stderr.trimEnd()}),
		).stdin?.end();
	});
}
