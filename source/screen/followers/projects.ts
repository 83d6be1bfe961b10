import {basename} from 'node:path';
import {setImmediate as nextTurn} from 'node:timers/promises';
import {isDeepStrictEqual} from 'node:util';
import {ForklineError} from '../../errors.js';
import type {Overview} from '../../features/overview/overview.js';
import {attempt} from '../../system/files.js';
import {pause} from '../../system/wait.js';
import {minute} from '../../text/time.js';
import type {ProjectApi, ProjectEvent} from '../project/api.js';
import type {ProjectSessions, ProjectSummary} from '../project/other-projects.js';
import {failureNotice} from '../state/dialogs.js';
import {type ScreenState, type StatePatch, selectedRow} from '../state/state.js';

export type ProjectSources = {
	/** The project that the screen opens on. */
	project: ProjectApi;
	/** Every project that the Projects view shows. */
	listProjects: () => Promise<ProjectApi[]>;
	/** Has those that Forkline has never opened join that list, by and by. */
	findMoreProjects?: () => void;
	/** Follows the sessions that run or want the user in every project but one. Resolves with a way to stop. */
	watchOthers: (except: string, onChange: (projects: ProjectSessions[]) => void) => Promise<() => void>;
};

type ScreenStore = {getState: () => ScreenState; update: (patch: StatePatch) => void};

type Fresh = Partial<Pick<ScreenState, 'overview' | 'title' | 'projects' | 'elsewhere'>>;

export const projectTitle = ({root}: ProjectApi, {branch}: Overview) =>
	[basename(root), branch].filter(Boolean).join(' · ');

/** The parts that differ from the state; nothing, if the screen would look the same. */
function findChanges(state: ScreenState, fresh: Fresh): StatePatch | undefined {
	const now = Date.now();
	const changed = Object.entries(fresh).filter(
		([part, value]) => !isDeepStrictEqual(value, state[part as keyof Fresh]),
	);
	const showsSeconds = fresh.overview?.handoffs.some(handoff => handoff.scribe);
	const isTimeOutdated = showsSeconds || Math.abs(now - state.now) >= minute;
	return changed.length > 0 || isTimeOutdated ? {...Object.fromEntries(changed), now} : undefined;
}

/** Keeps the state in step with the current project, with who wants the user elsewhere, and with all projects while that view is open. */
export function followProjects(sources: ProjectSources, {getState, update}: ScreenStore) {
	const {project, listProjects, findMoreProjects, watchOthers} = sources;
	let current = project;
	let listed: ProjectApi[] = [];
	let stopWatching = current.watch(onEvent);
	let othersWatch: Promise<() => void> | undefined;
	let isPolling = false;
	let hasLookedForMore = false;
	let isReadingSoon = false;
	const unlanded = new Map<string, ProjectSummary['unlanded']>();

	const showsProjects = () => getState().view === 'projects';
	const showFailure = (error: unknown) => update({notice: failureNotice(error)});
	const findListed = (state: ScreenState) => listed.find(({id}) => id === selectedRow(state)?.project?.id);

	function show(fresh: Fresh): void {
		const changes = findChanges(getState(), fresh);
		if (changes) update(changes);
	}

	function followOthers(): void {
		const {id} = current;
		void othersWatch?.then(stop => stop());
		othersWatch = watchOthers(id, elsewhere => {
			if (id === current.id) show({elsewhere});
			showProjectsSoon();
		});
	}

	async function summarise(api: ProjectApi, refresh = false): Promise<ProjectSummary> {
		const {id, root} = api;
		// A store that cannot be read is reported when the user goes to its project.
		const sessions = await api.listSessions({refresh}).catch(() => []);
		return {
			project: {id, root},
			sessions,
			machines: api.listMachines(),
			ready: attempt(api.listReady),
			unlanded: unlanded.get(id),
		};
	}

	async function readProjects(most?: number): Promise<ScreenState['projects']> {
		if (!showsProjects()) return [];
		const all = await listProjects();
		listed = all.some(({id}) => id === current.id) ? all : [...all, current];
		return Promise.all(listed.slice(0, most).map(api => summarise(api)));
	}

	/** Many changes at once, as when the other projects are first read, cost one reading. */
	function showProjectsSoon(): void {
		if (!showsProjects() || isReadingSoon) return;
		isReadingSoon = true;
		setTimeout(() => {
			isReadingSoon = false;
			void showProjects();
		}, 100);
	}

	async function showOne(api: ProjectApi, refresh: boolean): Promise<void> {
		const fresh = await summarise(api, refresh);
		show({projects: getState().projects.map(each => (each.project.id === api.id ? fresh : each))});
	}

	/** This asks git, so it is done when the view opens and after an action, and not all the time. */
	async function lookAtBranches(): Promise<void> {
		for (const api of listed) {
			const found = await api.call('listUnlanded', {}).catch(() => []);
			if (isDeepStrictEqual(found, unlanded.get(api.id) ?? [])) continue;
			unlanded.set(api.id, found);
			await showOne(api, false);
		}
	}

	const showProjects = (most?: number) => readProjects(most).then(projects => show({projects}), showFailure);

	function onEvent(event: ProjectEvent): void {
		if (event.type === 'problem') {
			update({notice: {text: event.message, hint: event.hint, failed: true}});
			return;
		}
		show({overview: event.overview, title: projectTitle(current, event.overview)});
		if (!othersWatch) followOthers();
		if (showsProjects()) void showOne(current, false);
	}

	/** All else is announced by a write. A kill is not, so the projects in which something ran are looked at. */
	async function pollWhileShown(): Promise<void> {
		isPolling = true;
		// The latest projects fill the first frame.
		if (getState().projects.length === 0) await showProjects(8).then(() => nextTurn());
		await showProjects();
		if (!hasLookedForMore) attempt(() => findMoreProjects?.());
		hasLookedForMore = true;
		for (let isFirst = true; showsProjects(); isFirst = false) {
			const running = getState().projects.filter(({sessions}) => sessions.some(({status}) => status !== 'ended'));
			for (const api of listed.filter(({id}) => isFirst || running.some(({project}) => project.id === id)))
				await showOne(api, true);
			if (isFirst) await lookAtBranches();
			await pause(2000);
		}
		isPolling = false;
	}

	return {
		/** The project of the selected row. The current one keeps the folder that it was opened in. */
		findApi(state: ScreenState): ProjectApi {
			const api = findListed(state);
			return api && api.id !== current.id ? api : current;
		},

		/** The projects that a key for a whole project acts on: in the Projects view, all. */
		listApis: ({view}: ScreenState) => (view === 'projects' ? listed : [current]),

		/** Goes to a project, by default that of the selected row. Returns what the screen must forget of the last one. */
		async switchTo(state: ScreenState, id = selectedRow(state)?.project?.id): Promise<StatePatch> {
			if (id === current.id) return {};
			const next = [project, ...(await listProjects())].find(api => api.id === id);
			if (!next) throw new ForklineError('not-found', 'that project is no longer known here', 'add it again');
			const overview = await next.overview();
			const left = {project: {id: current.id, root: current.root}, sessions: getState().overview.sessions};
			stopWatching();
			current = next;
			stopWatching = current.watch(onEvent);
			followOthers();
			const elsewhere = [left, ...getState().elsewhere.filter(each => each.project.id !== id)];
			return {overview, title: projectTitle(current, overview), elsewhere, starting: undefined, undo: undefined};
		},

		onProjectsViewOpened(): void {
			void (isPolling ? showProjects() : pollWhileShown());
		},

		/** What an action has changed, to be shown in the same frame as its outcome. */
		async readChanges(): Promise<StatePatch | undefined> {
			const projects = await readProjects();
			if (showsProjects()) void lookAtBranches();
			const overview = await current.overview();
			return findChanges(getState(), {overview, title: projectTitle(current, overview), projects});
		},
	};
}
