import * as z from 'zod/mini';
import {getAgent} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import {readSession} from '../../model/find.js';
import {readJournal, record} from '../../model/journal.js';
import type {Run, Session} from '../../model/sessions/session.js';
import {operation, sessionField} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {isAlive, type Process, signal} from '../../system/process.js';
import {waitUntil} from '../../system/wait.js';
import {loadHost} from '../../tracker/choose-host.js';
import {refresh} from '../../tracker/refresh.js';
import {dropOldSettings, endRun} from '../../tracker/runs.js';
import {refuseIfShutOut} from '../../tracker/sandbox.js';
import {sessionView} from '../../tracker/views.js';
import {isUser, whoIsCalling} from '../../tracker/who-is-calling.js';
import {markSeen} from '../attention/tell.js';
import {countUsage} from '../attention/usage.js';
import {readCurrentSettings} from './current-state.js';
import {refuseDraft} from './draft.js';
import {lookUpLive, refuseIfOnOtherComputer} from './look-up.js';
import {nameSession} from './text.js';

/** A run that is being launched has no place to be stopped at yet. Returns the run as it is once it has one. */
async function waitForAddress(project: Project, id: string, run: Run): Promise<Run> {
	const readRun = () => readSession(project, id).run;
	if (run.launcher) await waitUntil(() => !readRun() || readRun()?.address !== undefined, 10_000);
	return readRun() ?? run;
}

async function askToStop(session: Session, {address, process}: Run): Promise<void> {
	if (!address) return process && signal(process, 'SIGTERM');
	const host = await loadHost(address.host, getAgent(session.agent));
	try {
		await host.stop(address, process);
	} catch (error) {
		// A host cannot stop what has just ended by itself.
		if (!process || isAlive(process)) throw error;
	}
}

async function waitForExit(session: Session, process: Process): Promise<void> {
	if (await waitUntil(() => !isAlive(process), 8000)) return;
	signal(process, 'SIGKILL');
	if (await waitUntil(() => !isAlive(process), 3000)) return;
	throw new ForklineError('stop-failed', `"${session.name}" did not stop`, `look at process ${process.pid}`);
}

/** Ends the process. The conversation stays, and can be resumed. */
export async function stopSession(project: Project, query: string): Promise<Session> {
	// A conversation may have moved with no hook to say so.
	await refresh(project);
	const found = await lookUpLive(project, query);
	refuseIfOnOtherComputer(found, 'it cannot be stopped from here');
	const session = await readCurrentSettings(project, found.id);
	if (session.run) {
		const run = await waitForAddress(project, session.id, session.run);
		await askToStop(session, run);
		if (run.process) await waitForExit(session, run.process);
		// What is left in Forkline's own tmux session after a move shows only the agent's list.
		if (run.left && run.launcher) signal(run.left, 'SIGTERM');
		await endRun(project, session.id, run.id, {by: 'user'});
		dropOldSettings(project, readJournal(project).runs);
		await countUsage(project, session.id);
	} else if (session.ended?.by === 'lost') {
		// Stopping a session that was cut off says that it is not to be brought back with the others.
		record(project, {type: 'run.ended', session: session.id, run: session.ended.run, by: 'user'});
	}
	await markSeen(project, session.id);
	return readSession(project, session.id);
}

export const stop = operation({
	name: 'stop',
	summary: 'end a session; it can be resumed',
	input: z.object({session: sessionField()}),
	output: () => z.object({session: safe.session}),
	effect: 'writes',
	offeredTo: ['shell', 'screen', 'remote'],
	async run({project}, {session}) {
		refuseIfShutOut(project);
		if (!isUser(whoIsCalling())) await refuseDraft(project, await lookUpLive(project, session), ['typed']);
		return {session: sessionView(project, await stopSession(project, session))};
	},
	text: ({session}) => nameSession('Stopped', session),
});
