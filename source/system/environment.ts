import {resolve} from 'node:path';

/** What a Claude process sets for its children. A new Claude that inherits them acts as a part of its parent. */
const parentMarks =
	/^(CLAUDECODE|AI_AGENT|FORKLINE_(RUN|RECEIVER|PLUGIN_.*)|CLAUDE_(PID|EFFORT|JOB_DIR|PROJECT_DIR|ENV_FILE|BG_.*|PLUGIN_(ROOT|DATA))|CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|HOST_SHORT_TEMP_DIRS|SESSION_(ID|ATTENDED|KIND)|(CHILD|MESSAGING|STARTER|PERSONS)_.*))$/;

/** This process's environment, as a Claude that it starts should have it. */
export function launchEnvironment(): Record<string, string> {
	const environment: Record<string, string> = {};
	for (const [name, value] of Object.entries(process.env)) {
		if (value !== undefined && !parentMarks.test(name)) environment[name] = value;
	}
	// The child may run in another folder, where a relative path would name another file.
	if (environment.FORKLINE_DEBUG) environment.FORKLINE_DEBUG = resolve(environment.FORKLINE_DEBUG);
	if (environment.FORKLINE_HOME) environment.FORKLINE_HOME = resolve(environment.FORKLINE_HOME);
	if (environment.FORKLINE_CLAUDE?.includes('/')) environment.FORKLINE_CLAUDE = resolve(environment.FORKLINE_CLAUDE);
	return environment;
}
