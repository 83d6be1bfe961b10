import {isDeepStrictEqual} from 'node:util';
import {explain} from '../../errors.js';
import {readMachines, readOwnId} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {openLocalApi} from '../local.js';
import {listOutgoing} from '../outbox/message-view.js';
import type {Input, OperationName, Output, Overview, ProjectApi, ProjectEvent} from '../project-api.js';
import {findFarProject, listFarProjects} from './far-project.js';
import {machineView} from './far-state.js';
import {joinOverviews} from './join.js';
import {qualifyMessage, splitMachine} from './qualify.js';

function readOutgoing(project: Project): Overview['messages'] {
	return (attempt(() => listOutgoing(project)) ?? []).map(({state, ...message}) => {
		const isUnknown = state === 'unknown';
		return {...qualifyMessage({...message, state: isUnknown ? 'queued' : state}, message.machine), isUnknown};
	});
}

function reportDamage(project: Project, onEvent: (event: ProjectEvent) => void): void {
	try {
		readMachines(project);
	} catch (error) {
		const {message, hint} = explain(error);
		onEvent({type: 'problem', message, hint});
	}
}

/**
 * A project on this machine and on its others, as one. An overview never waits for another machine: it has what was
 * last heard. With no other machine, this is the local project, and no more code is loaded.
 */
export function openJoinedApi(project: Project, folder?: string): ProjectApi {
	const local = openLocalApi(project, folder);
	const far = findFarProject(project);
	let latest: Overview | undefined;
	let lastJoin: {parts: Parameters<typeof joinOverviews>; result: Overview} | undefined;

	function join(overview: Overview): Overview {
		latest = overview;
		const states = far.list();
		if (states.length === 0) return overview;
		const parts: Parameters<typeof joinOverviews> = [
			{overview, id: readOwnId(), outgoing: readOutgoing(project)},
			states,
		];
		// Most looks find nothing new, and the screen compares the same object at no cost.
		if (!lastJoin || !isDeepStrictEqual(parts, lastJoin.parts)) lastJoin = {parts, result: joinOverviews(...parts)};
		return lastJoin.result;
	}

	async function overview(options?: {recentOnly?: boolean}): Promise<Overview> {
		await far.recall();
		return join(await local.overview(options));
	}

	const joined = {project, local, far, overview};

	return {
		...local,
		overview,
		listMachines: () => far.list().map(machineView),

		watch(onEvent) {
			const stops = [
				far.listen(problem => {
					if (problem) onEvent({type: 'problem', ...problem});
					else if (latest) onEvent({type: 'overview', overview: join(latest)});
				}),
				local.watch(event => onEvent(event.type === 'overview' ? {...event, overview: join(event.overview)} : event)),
			];
			process.nextTick(reportDamage, project, onEvent);
			return () => {
				for (const stop of stops) stop();
			};
		},

		async call<Name extends OperationName>(
			operation: Name,
			input: Input<Name>,
			machine?: string,
		): Promise<Output<Name>> {
			// A search may reach the machines of other projects.
			const inReach = operation === 'pullSearch' || operation === 'closeStream' ? listFarProjects() : [far];
			const isLocal = machine === undefined && inReach.every(each => each.list().length === 0);
			if (isLocal) return local.call(operation, input);
			const {route} = await import('./route.js');
			return (await route(joined, operation, input, machine)) as Output<Name>;
		},

		async attach(session) {
			const {machine} = splitMachine(session);
			return machine === null ? local.attach(session) : (await import('./route.js')).attachAfar(project, session);
		},
	};
}

export async function listJoinedApis(): Promise<ProjectApi[]> {
	const {allProjects} = await import('../../store/project.js');
	return allProjects().map(project => openJoinedApi(project));
}
