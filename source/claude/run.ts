import {launchEnvironment} from './environment.js';
import {claudePath} from './executable.js';

/** Runs one of Claude Code's own short commands. The caller judges the outcome. */
export async function runClaude(args: readonly string[], {cwd = '/', timeout = 30_000} = {}) {
	const {execa} = await import('execa');
	const env = launchEnvironment();
	return execa(claudePath(), args, {cwd, env, extendEnv: false, stdin: 'ignore', reject: false, timeout});
}
