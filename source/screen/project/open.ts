import {isDeepStrictEqual} from 'node:util';
import {explain} from '../../errors.js';
import {listOutgoing} from '../../features/messages/outbox.js';
import {type Agents, listAgents, readOverview} from '../../features/overview/overview.js';
import {watchProject} from '../../features/overview/watch.js';
import {keptHandoffs} from '../../model/find.js';
import {listIncoming, lookNowAndThen} from '../../model/handoffs/offers.js';
import {journalPath, readJournal} from '../../model/journal.js';
import {readMachines, readOwnId} from '../../store/machines.js';
import {allProjects, type Project} from '../../store/project.js';
import {attempt, tryStat} from '../../system/files.js';
import {refresh} from '../../tracker/refresh.js';
import {handoffView, listSessions} from '../../tracker/views.js';
import type {Overview, ProjectApi, ProjectEvent} from './api.js';
import {joinOverviews, machineView, qualifyMessage} from './join.js';
import {findMachines} from './machines.js';
import {route} from './route.js';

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

/** New sessions start in `folder`. */
export function openProjectApi(project: Project, folder = project.root): ProjectApi {
	const machines = findMachines(project);
	let agents: Agents | undefined;
	let latest: Overview | undefined;
	let lastJoin: {parts: Parameters<typeof joinOverviews>; result: Overview} | undefined;

	function readLocal(recentOnly = false): Overview {
		agents ??= listAgents();
		return {
			...readOverview({project, folder}, recentOnly),
			...agents,
			incoming: recentOnly ? undefined : listIncoming(project),
		};
	}

	function join(local: Overview): Overview {
		latest = local;
		const states = machines.list();
		if (states.length === 0) return local;
		const parts: Parameters<typeof joinOverviews> = [
			{overview: local, id: readOwnId(), outgoing: readOutgoing(project)},
			states,
		];
		// Most looks find nothing new, and the screen compares the same object at no cost.
		if (!lastJoin || !isDeepStrictEqual(parts, lastJoin.parts)) lastJoin = {parts, result: joinOverviews(...parts)};
		return lastJoin.result;
	}

	async function overview(options?: {recentOnly?: boolean}): Promise<Overview> {
		await machines.recall();
		return join(readLocal(options?.recentOnly));
	}

	return {
		id: project.store,
		root: project.root,
		overview,
		listMachines: () => machines.list().map(machineView),

		listReady() {
			const journal = readJournal(project);
			const unopened = keptHandoffs(journal).filter(
				({receivers, archivedAt, sent}) => receivers.length === 0 && !archivedAt && !sent,
			);
			return unopened.map(each => handoffView(project, journal, each)).filter(({state}) => state === 'ready');
		},

		async listSessions(options) {
			// Listing the processes starts a child, so a project with nothing running is passed over.
			if (options?.refresh && Object.keys(readJournal(project).runs).length > 0) await refresh(project);
			return machines.list().length === 0 ? listSessions(project) : (await overview()).sessions;
		},

		watch(onEvent) {
			const stops = [
				machines.listen(problem => {
					if (problem) onEvent({type: 'problem', ...problem});
					else if (latest) onEvent({type: 'overview', overview: join(latest)});
				}),
				watchProject(project, readLocal, event => {
					onEvent(event.type === 'overview' ? {...event, overview: join(event.overview)} : event);
					lookNowAndThen(project);
				}),
			];
			process.nextTick(reportDamage, project, onEvent);
			return () => {
				for (const stop of stops) stop();
			};
		},

		async call(name, input, options) {
			return (await route({project, folder, overview}, name, input, options)) as never;
		},
	};
}

/** The one that changed last comes first. */
export async function listProjectApis(): Promise<ProjectApi[]> {
	const timed = allProjects().map(project => ({project, at: tryStat(journalPath(project))?.mtimeMs ?? 0}));
	return timed.sort((one, other) => other.at - one.at).map(({project}) => openProjectApi(project));
}
