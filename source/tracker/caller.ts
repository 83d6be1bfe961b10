import {join} from 'node:path';

import {type RunStatus, readRunStatus} from '../model/sessions/run-status.js';
import {runOfPid} from '../model/sessions/session.js';
import {openProject, type Project, projectAt, projectsFolder, readMarker} from '../store/project.js';
import {isAlive} from '../system/process.js';

/** The Claude process that runs a hook or the MCP server. */
export type Caller = {project: Project; run: string; pid: number; live?: RunStatus};

/** Reads a variable that a launch has set: a project's store, and an id in it. */
export function launchedAs(variable: string | undefined): {project: Project; id: string} | undefined {
	const [, key = '', id] = /^([\w-]+)\/([a-z0-9]{8})$/.exec(variable ?? '') ?? [];
	const store = join(projectsFolder(), key);
	const root = id && readMarker(store)?.root;
	return id && root ? {project: projectAt(root, store), id} : undefined;
}

function launchedCaller(pid: number): Caller | undefined {
	const launched = launchedAs(process.env.FORKLINE_RUN);
	if (!launched) return undefined;
	const {project, id: run} = launched;
	const live = readRunStatus(project.store, run);
	// A Claude that the session itself started inherits the variable, and must not pass for the session.
	return live && live.process.pid !== pid && isAlive(live.process) ? undefined : {project, run, pid, live};
}

export function findCaller(cwd: string, pid = Number(process.env.CLAUDE_PID) || process.ppid): Caller {
	const launched = launchedCaller(pid);
	if (launched) return launched;
	const project = openProject(process.env.CLAUDE_PROJECT_DIR || cwd);
	return {project, run: runOfPid(pid), pid, live: readRunStatus(project.store, runOfPid(pid))};
}
