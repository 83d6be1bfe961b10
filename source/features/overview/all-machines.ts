// `list --all-machines`: every machine is asked at once, and one that gives no answer is shown as it was last known.

import {explain} from '../../errors.js';
import type {Context, Origin} from '../../operation.js';
import {promptly} from '../../remote/remotes.js';
import {type Machine, readMachines, readOwnId, thisMachine} from '../../store/machines.js';
import {allProjects, type Project} from '../../store/project.js';
import {readLastKnown, saveLastKnown} from './last-known.js';
import {chooseProjects, filterSessions, type ListOptions, listProject} from './listing.js';
import {type Overview, overview as readWhole} from './overview.js';
import {address, describeAge, type ListedSession, type ProjectListing} from './tree-text.js';

/** A machine that gave no answer has a `problem`, and its overview, if there is one, is from `lastKnownAt`. */
type Heard = {
	project: Project;
	machine: Machine;
	overview?: Overview;
	lastKnownAt: number | null;
	problem: string | null;
};

async function hear({remotes}: Origin, project: Project, machine: Machine, {past, find}: ListOptions): Promise<Heard> {
	try {
		const overview = await promptly(
			machine,
			remotes.call(machine, readWhole, {catchUp: past || find ? 'past' : 'running'}),
		);
		saveLastKnown(project, machine, overview);
		return {project, machine, overview, lastKnownAt: null, problem: null};
	} catch (error) {
		const known = readLastKnown(project, machine);
		const {message, hint} = explain(error);
		return {
			project,
			machine,
			overview: known?.overview,
			lastKnownAt: known?.at ?? null,
			problem: `${message}; ${hint}`,
		};
	}
}

/** Each machine has its own names for the others. This puts this project's name in place of the remote one. */
function makeRenamer(project: Project) {
	const names = new Map<string | undefined, string>(readMachines(project).map(({id, name}) => [id, name]));
	names.set(readOwnId(), thisMachine);
	return <Edge extends {machineId?: string}>(edge: Edge): Edge =>
		edge.machineId && names.has(edge.machineId) ? {...edge, machine: names.get(edge.machineId)} : edge;
}

async function listHeard({project, machine, lastKnownAt}: Heard, overview: Overview, options: ListOptions) {
	const rename = makeRenamer(project);
	const all = overview.sessions.map(
		(session): ListedSession => ({
			...session,
			machine: machine.name,
			source: session.source && rename(session.source),
			lastKnownAt,
		}),
	);
	const shown = await filterSessions(all, options, () => {
		const goals = new Map<string | null, string | null>(overview.handoffs.map(({id, goal}) => [id, goal]));
		return ({handoff, cwd}) => [goals.get(handoff), overview.folders[cwd]?.branch];
	});
	const sent = overview.handoffs.flatMap(({sentTo, source}) =>
		sentTo && source ? [{...rename(sentTo), source: address(machine.name, source)}] : [],
	);
	return {all, shown, sent};
}

async function mergeListings(project: Project, heard: Heard[], options: ListOptions): Promise<ProjectListing> {
	const here = await listProject(project, options);
	const own = heard.filter(each => each.project.store === project.store);
	const elsewhere = await Promise.all(
		own.flatMap(each => (each.overview ? [listHeard(each, each.overview, options)] : [])),
	);
	return {
		root: here.root,
		all: [...here.all, ...elsewhere.flatMap(({all}) => all)],
		shown: [...here.shown.map(session => ({...session, lastKnownAt: null})), ...elsewhere.flatMap(({shown}) => shown)],
		sent: () => [...here.sent(), ...elsewhere.flatMap(({sent}) => sent)],
	};
}

function warn({remark}: Context, {machine: {name}, overview, lastKnownAt, problem}: Heard): void {
	if (problem) {
		const rows = lastKnownAt === null ? 'are missing' : `are as ${describeAge(lastKnownAt)}`;
		remark(`warning: the sessions of ${name} ${rows}: ${problem}`);
	} else if (overview?.listingFailure) {
		remark(`warning: sessions of ${name} may be missing, and statuses old: ${overview.listingFailure}`);
	}
}

export async function listAllMachines(context: Context, options: ListOptions) {
	const {project} = context;
	const asked = (options.allProjects ? allProjects() : [project]).flatMap(each =>
		readMachines(each).map(machine => hear(context, each, machine, options)),
	);
	const [heard, projects] = await Promise.all([Promise.all(asked), chooseProjects(context, options)]);
	for (const each of heard) warn(context, each);
	const listings = await Promise.all(projects.map(each => mergeListings(each, heard, options)));
	const machines = heard.map(({project, machine, lastKnownAt, problem}) => ({
		name: machine.name,
		project: project.root,
		problem,
		lastKnownAt,
	}));
	return {listings, machines};
}
