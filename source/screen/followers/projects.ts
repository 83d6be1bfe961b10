import {basename} from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {ForklineError} from '../../errors.js';
import type {Overview} from '../../features/overview/overview.js';
import {pause} from '../../system/wait.js';
import {minute} from '../../text/time.js';
import type {ProjectApi, ProjectEvent} from '../project/api.js';
import type {ProjectSessions} from '../project/other-projects.js';
import {failureNotice} from '../state/dialogs.js';
import {type ScreenState, type StatePatch, selectedRow} from '../state/state.js';

export type ProjectSources = {
	/** The project that the screen opens on. */
	project: ProjectApi;
	/** Every project that the Projects view shows. */
	listProjects: () => Promise<ProjectApi[]>;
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
export function followProjects({project, listProjects, watchOthers}: ProjectSources, {getState, update}: ScreenStore) {
	let current = project;
	let listed: ProjectApi[] = [];
	let stopWatching = current.watch(onEvent);
	let othersWatch: Promise<() => void> | undefined;
	let isPolling = false;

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
		othersWatch = watchOthers(id, elsewhere => id === current.id && show({elsewhere}));
	}

	async function readProjects(): Promise<ScreenState['projects']> {
		if (!showsProjects()) return [];
		listed = await listProjects();
		return Promise.all(
			listed.map(async api => ({
				project: {id: api.id, root: api.root},
				sessions: await api.listSessions(),
				machines: api.listMachines(),
			})),
		);
	}

	const showProjects = () => readProjects().then(projects => show({projects}), showFailure);

	function onEvent(event: ProjectEvent): void {
		if (event.type === 'problem') {
			update({notice: {text: event.message, hint: event.hint, failed: true}});
			return;
		}
		show({overview: event.overview, title: projectTitle(current, event.overview)});
		if (!othersWatch) followOthers();
		if (showsProjects()) void showProjects();
	}

	async function pollWhileShown(): Promise<void> {
		isPolling = true;
		while (showsProjects()) {
			await pause(1000);
			for (const api of listed) await api.listSessions({refresh: true}).catch(showFailure);
			await showProjects();
		}
		isPolling = false;
	}

	return {
		/** The project of the selected row. The current one keeps the folder that it was opened in. */
		findApi(state: ScreenState): ProjectApi {
			const api = findListed(state);
			return api && api.id !== current.id ? api : current;
		},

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
			void showProjects();
			if (!isPolling) void pollWhileShown();
		},

		/** What an action has changed, to be shown in the same frame as its outcome. */
		async readChanges(): Promise<StatePatch | undefined> {
			const projects = await readProjects();
			const overview = await current.overview();
			return findChanges(getState(), {overview, title: projectTitle(current, overview), projects});
		},
	};
}
