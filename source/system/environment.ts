import {resolve} from 'node:path';
import {readText} from './files.js';
import {runSync} from './run.js';

export type Environment = Record<string, string>;

const utf8Locale = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';

/** What an agent sets for its children. A new session that inherits them acts as a part of its parent. */
const parentMarks =
	/^(CLAUDECODE|AI_AGENT|GEMINI_CLI|CODEX_(THREAD_ID|SESSION_ID|TOOL_CALL_ID|PERMISSION_PROFILE|CI)|FORKLINE_(RUN|RECEIVER|PLUGIN_.*)|CLAUDE_(PID|EFFORT|JOB_DIR|PROJECT_DIR|ENV_FILE|BG_.*|PLUGIN_(ROOT|DATA))|CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|HOST_SHORT_TEMP_DIRS|SESSION_(ID|ATTENDED|KIND)|(CHILD|MESSAGING|STARTER|PERSONS)_.*))$/;

function withoutParentMarks(given: NodeJS.ProcessEnv): Environment {
	const environment: Environment = {};
	for (const [name, value] of Object.entries(given)) {
		if (value !== undefined && !parentMarks.test(name)) environment[name] = value;
	}
	// Claude's Bash tool turns git's editor off for its own commands.
	if (given.CLAUDECODE && given.GIT_EDITOR === 'true') delete environment.GIT_EDITOR;
	return environment;
}

/** `ps` prints the variables after the arguments, with only a space between them. */
function listVariablesByPs(pid: number): string[] {
	const options = {action: 'read an environment', env: {PATH: '/bin:/usr/bin', LC_ALL: utf8Locale}};
	const [plain, whole] = ['ww', 'eww'].map(flags => runSync('ps', [flags, '-o', 'args=', '-p', String(pid)], options));
	if (!plain?.ok || !whole?.ok || !whole.value.startsWith(plain.value.trimEnd())) return [];
	const entries: string[] = [];
	for (const piece of whole.value
		.slice(plain.value.trimEnd().length)
		.trim()
		.split(/ (?=[A-Za-z_]\w*=)/)) {
		// A value may itself hold ` NAME=`. This process's copy of the variable shows where it ends.
		const joined = `${entries.at(-1)} ${piece}`;
		const name = joined.slice(0, joined.indexOf('='));
		if (`${name}=${process.env[name]}`.startsWith(joined)) entries.splice(-1, 1, joined);
		else entries.push(piece);
	}
	return entries;
}

/** The environment that a live process was started with, as a new session should have it, if the system shows it. */
export function readProcessEnvironment(pid: number): Environment | undefined {
	const hasProc = readText('/proc/self/stat') !== undefined;
	const listed = hasProc ? readText(`/proc/${pid}/environ`)?.split('\0') : listVariablesByPs(pid);
	const entries = listed?.filter(entry => entry.includes('='));
	if (!entries?.length) return undefined;
	return withoutParentMarks(Object.fromEntries(entries.map(entry => entry.split(/=(.*)/s, 2))));
}

/** This process's environment, as an agent that it starts should have it. */
export function launchEnvironment(): Environment {
	const environment = withoutParentMarks(process.env);
	// The child may run in another folder, where a relative path would name another file.
	if (environment.FORKLINE_DEBUG) environment.FORKLINE_DEBUG = resolve(environment.FORKLINE_DEBUG);
	if (environment.FORKLINE_HOME) environment.FORKLINE_HOME = resolve(environment.FORKLINE_HOME);
	if (environment.FORKLINE_CLAUDE?.includes('/')) environment.FORKLINE_CLAUDE = resolve(environment.FORKLINE_CLAUDE);
	return environment;
}
