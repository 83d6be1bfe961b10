import {join} from 'node:path';
import {type RunStatus, readRunStatus, readStatusOfPid} from '../model/sessions/run-status.js';
import {runOfPid} from '../model/sessions/session.js';
import {openProject, type Project, projectAt, projectsFolder, readMarker} from '../store/project.js';

/** The agent's process that runs a hook or the MCP server. */
export type Caller = {
	project: Project;
	run: string;
	pid: number;
	status?: RunStatus;
	/** The run that Forkline launched, if this process is that one or comes from it. */
	launchRun?: string;
};

/** Reads a variable that a launch has set: a project's store, and an id in it. */
export function parseLaunchVariable(value = ''): {project: Project; id: string} | undefined {
	const [, key, id] = /^([\w-]+)\/([a-z0-9]{8})$/.exec(value) ?? [];
	if (!key || !id) return undefined;
	const store = join(projectsFolder(), key);
	const root = readMarker(store)?.root;
	return root ? {project: projectAt(root, store), id} : undefined;
}

/** `folder` is where the agent's process was started. */
export function findCaller(folder: string, pid = process.ppid): Caller {
	const launched = parseLaunchVariable(process.env.FORKLINE_RUN);
	const project = launched?.project ?? openProject(folder);
	// Any process that the session starts inherits the variable, so the run is this one's only if its file says so.
	const status = launched && readRunStatus(project.store, launched.id);
	if (status?.process.pid === pid) return {project, run: status.run, pid, status, launchRun: status.run};
	const own = readStatusOfPid(project.store, pid);
	return {project, run: own?.run ?? runOfPid(pid), pid, status: own, launchRun: launched?.id};
}
