import type {Project} from '../store/project.js';
import type {Input, OperationName, Output} from './operations.js';
import {type Agents, listAgents, type Overview, readOverview} from './overview.js';
import type {ProjectApi} from './project-api.js';
import {watchProject} from './watch.js';

/** A project on this machine. New sessions start in `folder`, and paths that the user types are relative to it. */
export function openLocalApi(project: Project, folder = project.root): ProjectApi {
	const place = {project, folder};
	let agents: Agents | undefined;

	function readWithAgents(recentOnly = false): Overview {
		agents ??= listAgents();
		return {...readOverview(place, recentOnly), ...agents};
	}

	return {
		id: project.store,
		root: project.root,
		overview: async options => readWithAgents(options?.recentOnly),
		watch: onEvent => watchProject(project, readWithAgents, onEvent),
		async call<Name extends OperationName>(operation: Name, input: Input<Name>): Promise<Output<Name>> {
			const {runOperation} = await import('./operations.js');
			return runOperation(place, operation, input);
		},
		async isAtPrompt(session) {
			const {isAtPrompt} = await import('./prompt.js');
			return isAtPrompt(project, session);
		},
		async attach(session) {
			const {attachSession} = await import('../features/sessions/attach.js');
			return attachSession(project, session);
		},
	};
}
