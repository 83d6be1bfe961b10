// `doctor --deep`: a real session with no prompt, kept in a store of its own so that the project's has no trace of it.

import {join} from 'node:path';
import {defaultAgent} from '../../agents/registry.js';
import {readSession} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {trialName} from '../../model/sessions/names.js';
import type {Session} from '../../model/sessions/session.js';
import {openProject, type Project, projectAt, projectsFolder, readMarker} from '../../store/project.js';
import {listFolder, remove} from '../../system/files.js';
import {findProcess} from '../../system/process.js';
import {waitUntil} from '../../system/wait.js';
import {newSession} from '../sessions/new.js';
import {stopSession} from '../sessions/stop.js';
import {confirmStart, findInList, type Start} from '../sessions/wait-for-start.js';
import {type Finding, ok, warning} from './finding.js';

type Findings = Record<string, Finding>;

const interruptions = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

async function discardTrial(trial: Project): Promise<void> {
	// The store may also have noted the user's own sessions, which must be left alone.
	const own = Object.values(readJournal(trial).sessions).find(({name}) => trial.store.endsWith(`/${name}`));
	if (own) {
		const listed = own.run && !own.run.bound ? await findInList(own, own.run) : undefined;
		const conversations = listed?.sessionId ? [{id: listed.sessionId}] : own.conversations;
		if (own.run) await stopSession(trial, own.id);
		await (await defaultAgent.diagnostics?.())?.discard(conversations, own.run?.address ?? own.ended?.address);
	}
	remove(trial.store);
}

/** A `doctor` that was killed outright could not clear up after itself. */
export async function discardAbandonedTrials(): Promise<void> {
	for (const name of listFolder(projectsFolder())) {
		const owner = trialName.exec(name)?.[1];
		if (!owner || findProcess(Number(owner))) continue;
		const store = join(projectsFolder(), name);
		await discardTrial(projectAt(readMarker(store)?.root ?? store, store));
	}
}

async function judgeHooks(session: Session): Promise<Finding> {
	if (session.run?.hooked) return ok('its hooks fire');
	const restriction = (await defaultAgent.diagnostics?.())?.explainLack('hooks', session);
	if (restriction) return warning(`its hooks do not fire: ${restriction.cause}`, restriction.hint);
	const hint = 'no setting that Forkline can read explains it; run /hooks and /status in a session';
	return {status: 'problem', detail: 'its hooks do not fire, so sessions give no receipts and take no messages', hint};
}

async function judgeStatus(session: Session, cancel: AbortSignal): Promise<Finding> {
	const restriction = (await defaultAgent.diagnostics?.())?.explainLack('listing', session);
	const readStatus = async () => session.run && (await findInList(session, session.run))?.status;
	const status = await waitUntil(async () => cancel.aborted || readStatus(), restriction ? 0 : 5000, 200);
	if (typeof status === 'string') return ok(`its status can be read: ${status}`);
	if (restriction) return warning(`it is not listed: ${restriction.cause}`, restriction.hint);
	return warning('it is not listed, so only hooks can give a status', 'see the `sessions` check');
}

async function judgeStart(trial: Project, start: Start, cancel: AbortSignal): Promise<Findings> {
	if (start.state !== 'up') {
		const what = start.state === 'held' ? `is held at ${start.dialog}` : 'gave no sign of life';
		const hint = `start ${defaultAgent.title} in this folder and answer it, then run this again`;
		return {trial: warning(`a trial session ${what}, so its hooks and status were not checked`, hint)};
	}
	const status = await judgeStatus(start.session, cancel);
	const hooks = await judgeHooks(readSession(trial, start.session.id));
	return {trial: ok('a trial session came up'), 'trial-hooks': hooks, 'trial-status': status};
}

/** Starts a session as `new` would, looks at it, and takes it away again, also when interrupted. */
export async function runTrial(): Promise<Findings> {
	const name = `forkline-trial-${process.pid}`;
	const trial = projectAt(openProject().root, join(projectsFolder(), name));
	const cwd = process.cwd();
	const cancel = new AbortController();
	const interrupt = (signal: NodeJS.Signals) => cancel.abort(signal);
	for (const signal of interruptions) process.on(signal, interrupt);
	try {
		const start = await confirmStart(trial, newSession(trial, {cwd, name}), cwd, cancel.signal);
		return await judgeStart(trial, start, cancel.signal);
	} finally {
		await discardTrial(trial);
		for (const signal of interruptions) process.off(signal, interrupt);
		if (cancel.signal.aborted) process.kill(process.pid, cancel.signal.reason);
	}
}
