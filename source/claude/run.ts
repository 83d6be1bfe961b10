import {execa} from 'execa';
import {launchEnvironment} from './environment.js';
import {claudePath} from './executable.js';

/** Runs one of Claude Code's own short commands. The caller judges the outcome. */
export function runClaude(args: readonly string[], {cwd = '/', timeout = 30_000} = {}) {
	const env = launchEnvironment();
	return execa(claudePath(), args, {cwd, env, extendEnv: false, stdin: 'ignore', reject: false, timeout});
}
