// One call on one machine of a joined project. What it gives back is named as the joined overview names it.
import type {Project} from '../../store/project.js';
import type {Input, OperationName, Output, Overview, ProjectApi} from '../project-api.js';
import type {FarProject} from './far-project.js';
import {askKeeper} from './keeper/client.js';
import {qualify} from './qualify.js';

export type Joined = {project: Project; local: ProjectApi; far: FarProject; overview: () => Promise<Overview>};

export type Routes = {[Name in OperationName]?: (joined: Joined, input: Input<Name>) => Promise<Output<Name>>};

type Qualify = (text: string) => string;

const session = <Named extends {id: string; name: string}>(named: Named, name: Qualify): Named => ({
	...named,
	id: name(named.id),
	name: name(named.name),
});

const handoff = <Named extends {task: string}>(named: Named, name: Qualify): Named => ({
	...named,
	task: name(named.task),
});

/** These ids name one machine's copy of a handoff. */
const copies = <Named extends {id: string; task: string; path: string}>(list: Named[], name: Qualify): Named[] =>
	list.map(named => ({...handoff(named, name), id: name(named.id), path: name(named.path)}));

/** The results that name something which the screen shows or asks about again. */
const qualifiers: {[Name in OperationName]?: (result: Output<Name>, name: Qualify) => Output<Name>} = {
	newSession: session,
	stopSession: session,
	resumeSession: session,
	renameSession: session,
	hideSession: session,
	openHandoff: session,
	resumeAll: (result, name) => ({...result, resumed: result.resumed.map(start => session(start, name))}),
	fork: handoff,
	cancelScribe: handoff,
	setArchived: copies,
	archiveConsumed: copies,
	listPrunable: copies,
	prune: copies,
	readDiff: (result, name) => ({...result, name: name(result.name)}),
	findRemovableWorktree: (found, name) => ({...found, path: name(found.path)}),
	planLanding: (plan, name) => ({...plan, sessions: plan.sessions.map(each => session(each, name))}),
};

/** One of a project's other machines. */
export type FarPlace = {project: Project; machine: string};

export async function callFar<Name extends OperationName>(
	{project, machine}: FarPlace,
	operation: Name,
	input: Input<Name>,
): Promise<Output<Name>> {
	const result = (await askKeeper(project.store, machine, {kind: 'call', operation, input})) as Output<Name>;
	return qualifiers[operation]?.(result, text => qualify(machine, text)) ?? result;
}

export function callMachine<Name extends OperationName>(
	{project, local}: Joined,
	machine: string | null,
	operation: Name,
	input: Input<Name>,
): Promise<Output<Name>> {
	return machine === null ? local.call(operation, input) : callFar({project, machine}, operation, input);
}
