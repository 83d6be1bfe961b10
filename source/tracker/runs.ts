import {join} from 'node:path';
import {findSavedConversation, getAgent, isWatched} from '../agents/registry.js';
import {changeJournal, type Journal, readJournal, record} from '../model/journal.js';
import {removeInbox} from '../model/messages/inbox.js';
import {failQueued} from '../model/messages/message-log.js';
import {dropDeadRequests} from '../model/requests/request.js';
import {readScreenNote} from '../model/sessions/run-notes.js';
import {isLeaving, readRunStatus, runFile} from '../model/sessions/run-status.js';
import {type Run, runningSessions, type Session, sessionOfProcess, sessionOfRun} from '../model/sessions/session.js';
import {type Activity, decideActivity} from '../model/sessions/status.js';
import {scrubFlags} from '../store/hidden-flags.js';
import type {Project} from '../store/project.js';
import {listFolder, readText, remove, tryStat} from '../system/files.js';
import {isAlive, isSameProcess, isUnseen, type Process} from '../system/process.js';
import {day, isWithin} from '../text/time.js';
import {findListed, listedActivity, type RunningCache, readRunningCache} from './running-cache.js';
import {refuseIfShutOut} from './sandbox.js';
import {readLeftTurn} from './turns.js';

type Ending = Pick<NonNullable<Session['ended']>, 'by' | 'reason'>;

/** A launcher that was killed may have started the agent all the same; its hook will say so within this time. */
const launchAllowance = 10_000;

const isYoung = (run: Run) => isWithin(launchAllowance, run.startedAt, Date.now());

function isRunAlive(run: Run, cache: RunningCache | undefined): boolean {
	if (run.process) return isAlive(run.process);
	// The agent's list, too, shows only the processes that can be seen from here.
	if (run.launcher && isUnseen(run.launcher)) return true;
	const isLaunching = !run.address && run.launcher && isAlive(run.launcher);
	// A job that could not be looked for is not known to have ended.
	const isUnknown = run.address && cache?.failure;
	return Boolean(isLaunching || isUnknown || isYoung(run) || findListed(cache, run));
}

/** Its process is gone or unknown, or it is so young that its status can change with time alone. */
export const isUnsettled = (run: Run) => !run.process || !isAlive(run.process) || (!run.bound && isYoung(run));

export function currentActivity(project: Project, session: Session, knownCache?: RunningCache): Activity {
	const {run} = session;
	const ended = {status: 'ended', at: session.changedAt} as const;
	if (!run) return ended;
	const cache = knownCache ?? readRunningCache(project);
	if (!isRunAlive(run, cache)) return ended;
	if (!isWatched(session)) return {status: 'idle', at: run.startedAt};
	// After a move, the file may still be that of the process that the conversation left.
	const reported = readRunStatus(project.store, run.id);
	const isCurrent = reported && !isSameProcess(run.left, reported.process);
	const listed = getAgent(session.agent).processes ? listedActivity(cache, run) : readScreenNote(project.store, run.id);
	const activity = decideActivity(run, isCurrent ? reported : undefined, listed, Date.now());
	return {...activity, promptedAt: reported?.promptedAt};
}

/** Records the end, fails what was queued, and clears away the run's files. */
export async function endRun(project: Project, session: string, run: string, ending: Ending): Promise<void> {
	const holder = sessionOfRun(readJournal(project), run);
	const leftTurn = holder ? await readLeftTurn(project, holder) : [];
	record(project, ...leftTurn, {type: 'run.ended', session, run, ...ending});
	await failQueued(project, run);
	for (const kind of [
		'json',
		'stderr',
		'launch',
		'step',
		'screen',
		'leaving',
		'first-prompt',
		'mod',
		'order',
		'restore',
		'owed',
		'answered',
		'notice',
		'notified',
	])
		remove(runFile(project.store, run, kind));

	removeInbox(project.store, run);
	dropDeadRequests(project.store);
}

/** For a process's last hook. If the conversation has moved to another process meanwhile, the run goes on. */
export function endOwnRun(project: Project, process: Process, ending: Ending): Promise<void> {
	return changeJournal(project, async journal => {
		const session = sessionOfProcess(journal, process);
		if (session?.run) await endRun(project, session.id, session.run.id, ending);
	});
}

/** A run's settings outlast it, since its agent may go on with them in another process. They go after a month. */
export function dropOldSettings({store}: Project, runs: Journal['runs']): void {
	for (const name of listFolder(join(store, 'live')).filter(each => each.endsWith('.settings'))) {
		const path = join(store, 'live', name);
		const isOld = !isWithin(30 * day, Math.floor(tryStat(path)?.mtimeMs ?? 0), Date.now());
		if (isOld && !runs[name.replace('.settings', '')]) remove(path);
	}
}

/** How a run ended whose process has gone without a word. */
function explainEnding(project: Project, session: Session, run: Run): Ending {
	if (isLeaving(project.store, run.id)) return {by: 'user'};
	// An agent may report its conversation only at the first prompt.
	const hasComeUp = readScreenNote(project.store, run.id)?.status === 'idle';
	if (run.bound || hasComeUp) return {by: 'lost'};
	const complaint = readText(runFile(project.store, run.id, 'stderr'))?.trim();
	if (complaint) return {by: 'failure', reason: scrubFlags(complaint, session.args).slice(0, 500)};
	// An agent that reports no status never says that its conversation began.
	return {by: 'failure', reason: isWatched(session) ? 'it exited before its conversation began' : undefined};
}

/** Whether the user has stopped, deleted or archived it with its agent's own tools, which tell no hook so. */
async function wasDismissed(session: Session): Promise<boolean> {
	const processes = await getAgent(session.agent).processes?.();
	const address = session.ended?.address;
	if (address?.host === 'background' && processes?.wasStopped(address.job, processes.findAccount(session))) return true;
	const path = session.conversations[0]?.transcript;
	if (!session.prompted || !path || tryStat(path)) return false;
	if (!processes) return true;
	// Claude also deletes old transcripts by itself, and moves one with its session's folder.
	return address?.host === 'background' && !(await findSavedConversation(session));
}

async function endDismissed(project: Project): Promise<void> {
	for (const session of Object.values(readJournal(project).sessions)) {
		const {id, ended, hidden} = session;
		if (ended?.by !== 'lost' || !ended.address || hidden || !(await wasDismissed(session))) continue;
		await changeJournal(project, ({sessions}) => {
			if (sessions[id]?.ended?.run === ended.run)
				record(project, {type: 'run.ended', session: id, run: ended.run, by: 'user'});
		});
	}
}

/** Ends the runs whose process is gone. No hook fires on `kill -9` or a power cut. It refuses where a sandbox hides them. */
export async function settleRuns(project: Project): Promise<void> {
	refuseIfShutOut(project);
	await endDeadRuns(project);
	await endDismissed(project);
}

async function endDeadRuns(project: Project): Promise<void> {
	const cache = readRunningCache(project);
	const isDead = (run?: Run): run is Run => run !== undefined && !isRunAlive(run, cache);
	const dead = runningSessions(readJournal(project))
		.map(({run}) => run)
		.filter(isDead);
	if (dead.length === 0) return;
	await changeJournal(project, async journal => {
		for (const {id} of dead) {
			const session = sessionOfRun(journal, id);
			if (!session || !isDead(session.run)) continue;
			await endRun(project, session.id, id, explainEnding(project, session, session.run));
		}
	});
}
