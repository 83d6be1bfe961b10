import {ForklineError} from '../../errors.js';
import {findSession} from '../../model/find.js';
import {firstLineDelivered} from '../../model/handoffs/handoff.js';
import {readJournal, record} from '../../model/journal.js';
import {type Session, sessionOfRun} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {isAlive, type Process, signal} from '../../system/process.js';
import {waitUntil} from '../../system/wait.js';
import {hostAt} from '../../tracker/choose-host.js';
import {endRun} from '../../tracker/runs.js';
import {lookUpLive} from './look-up.js';

async function awaitExit(session: Session, process: Process): Promise<void> {
	if (await waitUntil(() => !isAlive(process), 8000)) return;
	signal(process, 'SIGKILL');
	if (await waitUntil(() => !isAlive(process), 3000)) return;
	throw new ForklineError('stop-failed', `"${session.name}" did not stop`, `look at process ${process.pid}`);
}

/** Ends the process. The conversation stays, and can be resumed. Stopping an ended session does nothing. */
export async function stopSession(project: Project, query: string): Promise<Session> {
	const session = await lookUpLive(project, query);
	const {run} = session;
	// Stopping one that was cut off says that it is not to be brought back with the others.
	if (!run && session.ended?.by === 'lost')
		record(project, {type: 'run.ended', session: session.id, run: session.ended.run, by: 'user'});
	if (!run) return findSession(readJournal(project), session.id);
	const placed = () => Boolean(findSession(readJournal(project), session.id).run?.address ?? !session.run);
	if (run.launcher) await waitUntil(placed, 10_000);
	const {address, process} = session.run ?? run;
	if (address) await hostAt(address).stop(address, process);
	else if (process) signal(process, 'SIGTERM');
	if (process) await awaitExit(session, process);
	await endRun(project, session.id, run.id, {by: 'user'});
	return findSession(readJournal(project), session.id);
}

/** Carries out `--stop-source`: only after the receipt, and only for the process that was forked. */
export async function stopSource(project: Project, id: string): Promise<void> {
	const journal = readJournal(project);
	const handoff = journal.handoffs[id];
	const source = sessionOfRun(journal, handoff?.plan.stopsRun ?? '');
	if (handoff && source && firstLineDelivered(handoff)) await stopSession(project, source.id);
}
