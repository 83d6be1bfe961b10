import {basename, join} from 'node:path';
import {type Journal, journalLog, journalPath, readJournal} from '../../model/journal.js';
import type {Announced} from '../../model/sessions/announced.js';
import type {Want} from '../../model/sessions/attention.js';
import type {Address} from '../../model/sessions/facts.js';
import {trialName} from '../../model/sessions/names.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import {computerOfRun, type Run, runningSessions} from '../../model/sessions/session.js';
import {allProjects, type Project} from '../../store/project.js';
import {attempt, listFolder} from '../../system/files.js';
import {readRunningCache} from '../../tracker/running-cache.js';
import {type SessionView, sessionView} from '../../tracker/views.js';

/** A session whose process runs. */
export type Live = {project: Project; run: Run; session: SessionView};

export function listLive(project: Project, journal: Journal = readJournal(project)): Live[] {
	const cache = readRunningCache(project);
	return runningSessions(journal).flatMap(each => {
		const session = sessionView(project, each, cache);
		return each.run && session.status !== 'ended' && !trialName.test(each.name)
			? [{project, run: each.run, session}]
			: [];
	});
}

/** A project that has never run a session costs one look at a folder, and a long history only its recent part. */
export function listAllLive(): Live[] {
	const used = allProjects().filter(({store}) => listFolder(join(store, 'live')).length > 0);
	return used.flatMap(
		project => attempt(() => listLive(project, journalLog.readRecent(journalPath(project)).state)) ?? [],
	);
}

export const projectName = ({project}: Live) => basename(project.root);

/** Its pane, if it runs on this tmux server. */
export function findPane({run}: Live, socket: string): Extract<Address, {host: 'tmux'}> | undefined {
	const {address} = run;
	return address?.host === 'tmux' && address.socket === socket && !computerOfRun(run) ? address : undefined;
}

export function readWantRecord({
	project: {store},
	run,
	session,
	want,
}: Live & {want: Want}): Announced['wants'][number] {
	const reported = readRunStatus(store, run.id);
	const since = {
		'needs you': reported?.askedAt,
		'asked you': reported?.promptedAt,
		full: session.compactions,
		failed: reported?.promptedAt,
		done: reported?.promptedAt,
	}[want];
	return {store, session: session.id, name: session.name, occasion: `${want} ${since ?? ''}`};
}
