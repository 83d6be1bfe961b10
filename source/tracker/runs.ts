import {changeJournal, readJournal, record} from '../model/journal.js';
import {removeInbox} from '../model/messages/inbox.js';
import {failQueued} from '../model/messages/log.js';
import {readRunStatus, runFile} from '../model/sessions/run-status.js';
import {type Run, runningSessions, type Session, sessionOfRun} from '../model/sessions/session.js';
import {type Activity, decideActivity} from '../model/sessions/status.js';
import type {Project} from '../store/project.js';
import {readText, remove} from '../system/files.js';
import {isAlive} from '../system/process.js';
import {isWithin} from '../text/time.js';
import {agentOf, type RunningCache, readRunningCache, seenActivity} from './running-cache.js';

/** A launcher that was killed may have started Claude all the same; its hook will say so within this time. */
const launchAllowance = 10_000;

function isRunAlive(run: Run, census: RunningCache | undefined): boolean {
	if (run.process) return isAlive(run.process);
	if (!run.address && run.launcher && isAlive(run.launcher)) return true;
	return isWithin(launchAllowance, run.startedAt, Date.now()) || agentOf(census, run) !== undefined;
}

/** Its process is gone or unknown, or it is so young that its status can change with time alone. */
export const isUnsettled = ({process, bound, startedAt}: Run) =>
	!process || !isAlive(process) || (!bound && isWithin(launchAllowance, startedAt, Date.now()));

export function currentActivity(project: Project, session: Session, census?: RunningCache): Activity {
	const {run} = session;
	if (!run) return {status: 'ended', at: session.changedAt};
	const seen = census ?? readRunningCache(project);
	if (!isRunAlive(run, seen)) return {status: 'ended', at: session.changedAt};
	// Another agent tells nothing of what it is doing.
	if (session.agent) return {status: 'idle', at: run.startedAt};
	return decideActivity(run, readRunStatus(project.store, run.id), seenActivity(seen, run), Date.now());
}

/** Records the end, fails what was queued, and clears away the run's files. */
export async function endRun(
	project: Project,
	session: string,
	run: string,
	ending: Pick<NonNullable<Session['ended']>, 'by' | 'reason'>,
) {
	// Claude's supervisor can start a background run again, and then needs its settings file.
	const mayReturn = readJournal(project).sessions[session]?.run?.address?.host === 'background';
	record(project, {type: 'run.ended', session, run, ...ending});
	await failQueued(project, run);
	for (const kind of ['json', 'stderr', 'launch']) remove(runFile(project.store, run, kind));
	if (!mayReturn) remove(runFile(project.store, run, 'settings'));
	removeInbox(project.store, run);
}

function endingOf(project: Project, {agent}: Session, run: Run) {
	if (run.bound) return {by: 'lost'} as const;
	const said = readText(runFile(project.store, run.id, 'stderr'))
		?.trim()
		.slice(0, 500);
	return {by: 'failure', reason: said || (agent ? undefined : 'it exited before its conversation began')} as const;
}

/** Ends the runs whose process is gone. No hook fires on `kill -9` or a power cut. */
export async function settleRuns(project: Project): Promise<void> {
	const census = readRunningCache(project);
	const isDead = (run?: Run): run is Run => run !== undefined && !isRunAlive(run, census);
	const dead = runningSessions(readJournal(project))
		.map(({run}) => run)
		.filter(isDead);
	if (dead.length === 0) return;
	await changeJournal(project, async journal => {
		for (const {id} of dead) {
			const session = sessionOfRun(journal, id);
			if (session && isDead(session.run))
				await endRun(project, session.id, id, endingOf(project, session, session.run));
		}
	});
}
