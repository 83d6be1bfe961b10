import {join} from 'node:path';
import {type RunStatus, readRunStatus} from '../model/sessions/run-status.js';
import {runOfPid} from '../model/sessions/session.js';
import {openProject, type Project, projectAt, projectsFolder, readMarker} from '../store/project.js';
import {isAlive} from '../system/process.js';

/** The agent's process that runs a hook or the MCP server. */
export type Caller = {project: Project; run: string; pid: number; status?: RunStatus};

/** Reads a variable that a launch has set: a project's store, and an id in it. */
export function parseLaunchVariable(value = ''): {project: Project; id: string} | undefined {
	const [, key, id] = /^([\w-]+)\/([a-z0-9]{8})$/.exec(value) ?? [];
	if (!key || !id) return undefined;
	const store = join(projectsFolder(), key);
	const root = readMarker(store)?.root;
	return root ? {project: projectAt(root, store), id} : undefined;
}

function findLaunchedCaller(pid: number): Caller | undefined {
	const launched = parseLaunchVariable(process.env.FORKLINE_RUN);
	if (!launched) return undefined;
	const {project, id: run} = launched;
	const status = readRunStatus(project.store, run);
	// An agent that the session itself started inherits the variable, and must not pass for the session.
	const isAnothers = status && status.process.pid !== pid && isAlive(status.process);
	return isAnothers ? undefined : {project, run, pid, status};
}

/** `folder` is where the agent's process was started. */
export function findCaller(folder: string, pid = process.ppid): Caller {
	const launched = findLaunchedCaller(pid);
	if (launched) return launched;
	const project = openProject(folder);
	const run = runOfPid(pid);
	return {project, run, pid, status: readRunStatus(project.store, run)};
}
