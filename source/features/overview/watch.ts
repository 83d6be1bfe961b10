import {type FSWatcher, watch} from 'node:fs';
import {join} from 'node:path';
import {explain} from '../../errors.js';
import {documentExists} from '../../model/handoffs/handoff.js';
import {readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {startWorker} from '../../store/workers.js';
import {attempt} from '../../system/files.js';
import {isRefreshDue} from '../../tracker/refresh.js';
import type {HandoffView, SessionView} from '../../tracker/views.js';
import {noteSteps} from '../attention/steps.js';
import {tellAttachedIfChanged} from '../attention/tell.js';
import {adoptCommitted} from '../handoffs/find-document.js';
import {movedFrom} from '../project/misplaced.js';
import {catchUp} from '../sessions/catch-up.js';
import type {Overview} from './overview.js';

/** The most seconds between two polls. Only minor facts, such as a branch's name, wait that long. */
const longestRest = 15;

/** An overview may be the same as the one before it. A problem does not end the watch. */
export type ProjectEvent = {type: 'overview'; overview: Overview} | {type: 'problem'; message: string; hint: string};

type Listener = (event: ProjectEvent) => void;

/** Past conversations are imported by a process of their own, so that they delay neither the first frame nor a key. */
function importPastUnlessMoved(project: Project, onEvent: Listener): void {
	const isEmpty = Object.keys(readJournal(project).sessions).length === 0;
	const moved = isEmpty && movedFrom(project);
	if (moved) {
		const message = `This project seems to have moved from ${moved.root}`;
		onEvent({type: 'problem', message, hint: 'quit, and run `forkline doctor --repair`'});
		return;
	}
	startWorker(project, {job: 'past'});
}

/** The documents of this many of the newest handoffs are looked for at each check, and the others at each poll. */
const newestDocuments = 50;

/** A scribe's progress, a transfer's and a deleted document are not written to the folders that are watched. */
const mayBeOutdated = (handoff: HandoffView, index: number, {length}: HandoffView[]) =>
	handoff.scribe !== null ||
	handoff.carrying !== null ||
	(index >= length - newestDocuments && !handoff.archived && documentExists(handoff) !== handoff.documentExists);

const isInTurn = ({status}: SessionView) => status === 'working' || status === 'waiting';

/** While no session works or waits, only a kill can make a status wrong. */
const isCalm = ({sessions}: Overview) => sessions.every(({status}) => status === 'idle' || status === 'ended');

/**
 * Sends an overview soon after anything is written to the store. Every second, or two while all is calm, it also
 * checks for changes that no write announces, such as a process that was killed.
 */
export function watchProject(project: Project, readOverview: () => Overview, onEvent: Listener): () => void {
	const folders = [project.store, join(project.store, 'live')];
	const watchers = new Map<string, FSWatcher>();
	let latest: Overview | undefined;
	let sendTimer: NodeJS.Timeout | undefined;
	let tickTimer = setTimeout(tick, 1000);
	let refreshing = false;
	let stopped = false;
	let polledAt = 0;

	function sendProblem(error: unknown): void {
		const {message, hint} = explain(error);
		onEvent({type: 'problem', message, hint});
	}

	function sendOverview(): void {
		try {
			latest = readOverview();
			onEvent({type: 'overview', overview: latest});
		} catch (error) {
			sendProblem(error);
		}
	}

	function sendOverviewSoon(): void {
		sendTimer ??= setTimeout(() => {
			sendTimer = undefined;
			sendOverview();
		}, 15);
	}

	/** A new project has no folders yet, so each poll tries again. */
	function watchFolders(): void {
		for (const folder of folders.filter(each => !watchers.has(each))) {
			const watcher = attempt(() => watch(folder, sendOverviewSoon));
			if (!watcher) continue;
			watcher.on('error', () => watchers.delete(folder));
			watchers.set(folder, watcher);
		}
	}

	async function poll(): Promise<void> {
		polledAt = process.uptime();
		watchFolders();
		sendOverview();
		if (refreshing) return;
		refreshing = true;
		await catchUp(project).catch(sendProblem);
		await adoptCommitted(project).catch(sendProblem);
		await tellAttachedIfChanged(project).catch(sendProblem);
		refreshing = false;
	}

	async function isPollDue(): Promise<boolean> {
		return watchers.size < folders.length || latest?.handoffs.some(mayBeOutdated) || isRefreshDue(project);
	}

	async function tick(): Promise<void> {
		// If the check fails, the poll meets the same error and reports it.
		const due = await isPollDue().catch(() => true);
		if (stopped) return;
		if (due || process.uptime() - polledAt >= longestRest) void poll();
		else if (latest?.sessions.some(isInTurn)) noteSteps(project).catch(sendProblem);
		const canRest = !due && latest !== undefined && isCalm(latest);
		tickTimer = setTimeout(tick, canRest ? 2000 : 1000);
	}

	// This runs before any key is read, so that keys act on the whole store and not on the first frame's part of it.
	process.nextTick(() => {
		if (stopped) return;
		void poll();
		try {
			importPastUnlessMoved(project, onEvent);
		} catch (error) {
			sendProblem(error);
		}
	});
	return () => {
		stopped = true;
		clearTimeout(tickTimer);
		clearTimeout(sendTimer);
		for (const watcher of watchers.values()) watcher.close();
	};
}
