// An agent with no list of its processes fires no hook at some changes. Its transcript and its screen show them.
import {findSavedConversation, getAgent, isWatched} from '../agents/registry.js';
import {readJournal} from '../model/journal.js';
import {changeRunStatus, type RunStatus, readRunStatus} from '../model/sessions/run-status.js';
import {readScreenNote} from '../model/sessions/screen-note.js';
import {runningSessions, type Session} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {attempt} from '../system/files.js';
import {loadSteps} from './steps.js';

const needsCorrecting = (session: Session) => !getAgent(session.agent).processes && isWatched(session);

/** Whether its status can change with no hook and no write to the store. */
export function mayChangeUnseen({store}: Project, session: Session): boolean {
	if (!session.run || !needsCorrecting(session)) return false;
	const reported = readRunStatus(store, session.run.id);
	const shown = readScreenNote(store, session.run.id);
	const latest = shown && shown.at > (reported?.at ?? 0) ? shown : reported;
	return latest?.status !== 'idle';
}

/** Ends a turn that the transcript shows to have failed or been interrupted. Returns whether it did. */
export async function correctByTranscript({store}: Project, session: Session, reported: RunStatus): Promise<boolean> {
	const path = (await findSavedConversation({...session, conversations: session.conversations.slice(0, 1)}))?.transcript
		.path;
	const steps = await loadSteps(session);
	const step = path ? attempt(() => steps?.readLastStep(path)) : undefined;
	if (!step?.endsTurn || step.at < (reported.promptedAt ?? reported.at)) return false;
	if (step.kind !== 'error' && step.kind !== 'interruption') return false;
	// A hook may have reported in the meantime.
	if (readRunStatus(store, reported.run)?.at !== reported.at) return true;
	const failure = {error: step.text.slice(0, 500) || 'the turn failed', outOfQuota: step.outOfQuota};
	changeRunStatus(store, reported, {status: 'idle', ...(step.kind === 'error' ? failure : {isInterrupted: true})});
	return true;
}

export async function correctStatus(project: Project, session: Session): Promise<void> {
	const {run} = session;
	if (!run || !needsCorrecting(session)) return;
	const reported = readRunStatus(project.store, run.id);
	if (reported?.status === 'idle') return;
	if (reported && (await correctByTranscript(project, session, reported))) return;
	const screen = await getAgent(session.agent).screen?.();
	if (!screen || (reported?.status === 'working' && !screen.isReadMidTurn)) return;
	const {noteScreen} = await import('./note-screen.js');
	await noteScreen(project, session, screen, reported);
}

export async function correctStatuses(project: Project): Promise<void> {
	await Promise.all(runningSessions(readJournal(project)).map(session => correctStatus(project, session)));
}

/** For a wait that asks many times a second. Reading a screen costs a process, so this corrects once a second. */
export function paceCorrections(project: Project): () => Promise<void> {
	let next = 0;
	return async () => {
		if (process.uptime() < next) return;
		next = process.uptime() + 1;
		await correctStatuses(project);
	};
}
