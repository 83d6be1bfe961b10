// The job that a hook starts when a session may have stopped wanting the user, so that the session need not wait for it.

import {getAgent} from '../../agents/registry.js';
import {readJournal} from '../../model/journal.js';
import {isLeaving, readRunStatus, setLeaving} from '../../model/sessions/run-status.js';
import {hasOpenTurn, type Run, type Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {isAlive} from '../../system/process.js';
import {waitUntil} from '../../system/wait.js';
import {correctByTranscript, isAtRest} from '../../tracker/correct-status.js';
import {refreshRunning} from '../../tracker/refresh.js';
import {currentActivity, settleRuns} from '../../tracker/runs.js';
import {sessionView} from '../../tracker/views.js';
import {remeasure} from './remeasure.js';
import {tellAttached} from './tell.js';
import {recordTurnEnd} from './turn-end.js';
import {countUsage} from './usage.js';

/** No hook fires when a dialog is answered in the session, so only the agent's list shows that it has closed. */
async function waitForDialogToClose(project: Project, id: string): Promise<void> {
	function isInDoubt(): boolean {
		const session = readJournal(project).sessions[id];
		const view = session && sessionView(project, session);
		return view?.status === 'waiting' && !view.request && getAgent(view.agent).processes !== undefined;
	}
	for (let asked = 0; asked < 2 && isInDoubt(); asked++) await refreshRunning(project, true);
}

/** Records the end of a turn that stopped with no reply, once the transcript has had time to show an error. */
async function settleSilentTurn(project: Project, session: Session, run: string): Promise<void> {
	const stopped = readRunStatus(project.store, run);
	const {stoppedAt = 0, promptedAt = 0} = stopped ?? {};
	if (stopped?.status !== 'idle' || stoppedAt < promptedAt || !hasOpenTurn(session, stopped)) return;
	await waitUntil(() => correctByTranscript(project, session, stopped), 2000, 50);
	const present = readRunStatus(project.store, run);
	if (present?.promptedAt !== promptedAt || present.isInterrupted) return;
	await recordTurnEnd(project, present, {error: present.error, outOfQuota: present.outOfQuota, endedAt: stoppedAt});
	await countUsage(project, session.id);
}

/** No hook reports a dialog that opens once a turn has ended, so the screen is watched until the session has come to rest. */
async function watchTurnEnd(project: Project, id: string): Promise<void> {
	async function hasSettled(): Promise<boolean> {
		const session = readJournal(project).sessions[id];
		return !session || currentActivity(project, session).status !== 'idle' || isAtRest(project, session);
	}
	await waitUntil(hasSettled, 60_000, 300);
}

/** For an agent with no list of its processes. */
async function settleUnlisted(project: Project, session: Session, {id: run, process}: Run): Promise<void> {
	await settleSilentTurn(project, session, run);
	await tellAttached();
	if (process && isLeaving(project.store, run)) {
		if (await waitUntil(() => !isAlive(process), 10_000, 50)) return settleRuns(project);
		setLeaving(project.store, run, false);
	}
	await watchTurnEnd(project, session.id);
}

export async function settleAttention(project: Project, id: string): Promise<void> {
	const session = readJournal(project).sessions[id];
	if (session?.run && !getAgent(session.agent).processes) await settleUnlisted(project, session, session.run);
	await waitForDialogToClose(project, id);
	await tellAttached();

	// The agent saves its cost as it exits, after its last hook.
	const last = readJournal(project).sessions[id];
	const process = last?.ended?.process;
	if (last && process && (await waitUntil(() => !isAlive(process), 10_000, 50))) await remeasure(project, last);

	// The agent's own host, too, records a stop only after the exit.
	async function isEndKnown(): Promise<boolean> {
		const ended = readJournal(project).sessions[id]?.ended;
		if (ended?.by !== 'lost' || ended.address?.host !== 'background') return true;
		await settleRuns(project);
		return false;
	}
	await waitUntil(isEndKnown, 2000, 200);
}
