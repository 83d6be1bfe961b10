import {join} from 'node:path';

import {type Live, readLive} from '../sessions/live.js';
import {runOfPid} from '../sessions/session.js';
import {isAlive} from '../store/process.js';
import {openProject, type Project, projectAt, projectsFolder, readMarker} from '../store/project.js';

/** The Claude process that runs a hook or the MCP server. */
export type Caller = {project: Project; run: string; pid: number; live?: Live};

function launchedCaller(pid: number): Caller | undefined {
	const [, key, run] = /^([\w-]+)\/([a-z0-9]{8})$/.exec(process.env.FORKLINE_RUN ?? '') ?? [];
	if (!key || !run) return undefined;
	const store = join(projectsFolder(), key);
	const root = readMarker(store)?.root;
	const live = readLive(store, run);
	// A Claude that the session itself started inherits the variable, and must not pass for the session.
	if (!root || (live && live.process.pid !== pid && isAlive(live.process))) return undefined;
	return {project: projectAt(root, store), run, pid, live};
}

export function findCaller(cwd: string, pid = Number(process.env.CLAUDE_PID) || process.ppid): Caller {
	const launched = launchedCaller(pid);
	if (launched) return launched;
	const project = openProject(process.env.CLAUDE_PROJECT_DIR || cwd);
	return {project, run: runOfPid(pid), pid, live: readLive(project.store, runOfPid(pid))};
}
