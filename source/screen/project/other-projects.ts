// Follows who wants the user in the projects that the screen is not on. While they are all calm, it does nothing.

import {type FSWatcher, watch} from 'node:fs';
import {join} from 'node:path';
import {setImmediate as nextTurn} from 'node:timers/promises';
import {findWant} from '../../model/sessions/attention.js';
import {allProjects, type Project, projectsFolder, readMarker} from '../../store/project.js';
import {attempt, listFolder, makeFolder} from '../../system/files.js';
import {isRefreshDue, refresh} from '../../tracker/refresh.js';
import {type HandoffView, listSessions, type SessionView} from '../../tracker/views.js';
import type {MachineView, ProjectRef} from './api.js';
import {listRemoteItems} from './join.js';
import {findMachines} from './machines.js';

export type ProjectSessions = {project: ProjectRef; sessions: SessionView[]; machines?: MachineView[]};

/** For the Projects view: also the handoffs that are ready to open, and the worktrees whose work has not landed. */
export type ProjectSummary = ProjectSessions & {ready?: HandoffView[]; unlanded?: {path: string; branch: string}[]};

/** No hook reports an interrupt or a dismissed dialog, so a session that works or waits is asked after this often. */
const checkInterval = 2000;

const isBusy = ({status}: SessionView) => status !== 'idle' && status !== 'ended';

/** Calls back with a project's sessions that run or want the user, whenever they may have changed. */
function watchOne(project: Project, onSessions: (sessions: SessionView[]) => void): () => void {
	const watchers = new Map<string, FSWatcher>();
	let readTimer: NodeJS.Timeout | undefined;
	let checkTimer: NodeJS.Timeout | undefined;
	let stopped = false;
	const machines = findMachines(project);
	const stopListening = machines.listen(readSoon);

	function readSoon(): void {
		readTimer ??= setTimeout(read, 15);
	}

	function watchFolders(): void {
		for (const folder of [project.store, join(project.store, 'live')].filter(each => !watchers.has(each))) {
			const watcher = attempt(() => watch(folder, readSoon));
			if (watcher)
				watchers.set(
					folder,
					watcher.on('error', () => watchers.delete(folder)),
				);
		}
	}

	function read(): void {
		readTimer = undefined;
		if (stopped) return;
		watchFolders();
		// A store that cannot be read is reported when the user goes to its project.
		const all = attempt(() => listSessions(project)) ?? [];
		const remote = machines.list().flatMap(state => listRemoteItems(state).sessions);
		onSessions([...all, ...remote].filter(session => session.status !== 'ended' || findWant(session)));
		if (all.some(isBusy)) checkTimer ??= setTimeout(check, checkInterval);
	}

	async function check(): Promise<void> {
		const isDue = await isRefreshDue(project).catch(() => false);
		if (isDue) await refresh(project).catch(() => undefined);
		checkTimer = undefined;
		read();
	}

	read();
	return () => {
		stopped = true;
		stopListening();
		clearTimeout(readTimer);
		clearTimeout(checkTimer);
		for (const watcher of watchers.values()) watcher.close();
	};
}

/** Follows every project but one, including those that are made later. Call the result to stop. */
export function watchOtherProjects(except: string, onChange: (projects: ProjectSessions[]) => void): () => void {
	const found = new Map<string, ProjectSessions>();
	const stops = new Map<string, () => void>();
	const watchers = new Map<string, FSWatcher>();
	let stopped = false;

	/** A new store's folder is there before the file that names its project, so it is watched until that has come. */
	function watchForStores(): void {
		const stores = listFolder(projectsFolder()).map(name => join(projectsFolder(), name));
		const unnamed = stores.filter(store => !stops.has(store) && !readMarker(store));
		const wanted = [projectsFolder(), ...unnamed];
		for (const [folder, watcher] of watchers) {
			if (wanted.includes(folder)) continue;
			watcher.close();
			watchers.delete(folder);
		}
		for (const folder of wanted.filter(each => !watchers.has(each))) {
			const watcher = attempt(() => watch(folder, look));
			if (watcher)
				watchers.set(
					folder,
					watcher.on('error', () => watchers.delete(folder)),
				);
		}
	}

	async function addNewProjects(): Promise<void> {
		if (stopped) return;
		watchForStores();
		for (const project of allProjects()) {
			// Keys are read between two projects.
			await nextTurn();
			const {store: id, root} = project;
			if (stopped || id === except || stops.has(id)) continue;
			const stop = watchOne(project, sessions => {
				found.set(id, {project: {id, root}, sessions});
				onChange([...found.values()].filter(each => each.sessions.length > 0));
			});
			stops.set(id, stop);
		}
	}

	const look = () => void addNewProjects().catch(() => undefined);
	// At the very first screen there is no folder to watch yet.
	attempt(() => makeFolder(projectsFolder()));
	attempt(watchForStores);
	look();
	return () => {
		stopped = true;
		for (const watcher of watchers.values()) watcher.close();
		for (const stop of stops.values()) stop();
	};
}
