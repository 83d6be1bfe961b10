// An agent with no list of its processes fires no hook at some changes. Its transcript and its screen show them.

import type {Screen, Shown} from '../agents/agent.js';
import {findSavedConversation, getAgent, isWatched} from '../agents/registry.js';
import type {Step} from '../agents/transcript.js';
import {changeJournal, readJournal, record} from '../model/journal.js';
import {readScreenNote, type ScreenNote, writeScreenNote} from '../model/sessions/run-notes.js';
import {changeRunStatus, type RunStatus, readRunStatus} from '../model/sessions/run-status.js';
import {computerOfRun, localSessions, type Run, type Session} from '../model/sessions/session.js';
import {heldAtStart} from '../model/sessions/status.js';
import type {Project} from '../store/project.js';
import {attempt, tryStat} from '../system/files.js';
import {isAliveHere} from '../system/process.js';
import {withoutColours} from '../text/printable.js';
import {isWithin} from '../text/time.js';
import {loadHost} from './choose-host.js';
import {endRun} from './runs.js';
import {loadSteps} from './turns.js';

type Reading = Omit<ScreenNote, 'v' | 'at'>;

/** In milliseconds: how long a screen may lag behind a hook, and how long an agent may take to come up or to run a hook. */
const drawingAllowance = 1500;
const startAllowance = 15_000;

/** Nothing, if the host cannot show it. A pane's id may be another's once its process is gone. */
async function capture({agent, run}: Session): Promise<string | undefined> {
	if (!run?.address || !run.process || !isAliveHere(run.process)) return undefined;
	const host = await loadHost(run.address.host, getAgent(agent));
	return host.preview(run.address).then(withoutColours, () => undefined);
}

/** For a run whose hooks have not spoken yet. */
function readStart(run: Run, shown: Shown | undefined, now: number): Reading {
	if (shown?.kind === 'dialog') return {status: 'waiting', waitingFor: shown.waitingFor};
	if (shown) return shown.kind === 'idle' && !run.hasPrompt ? {status: 'idle'} : {status: 'starting', awaitsHook: true};
	return isWithin(startAllowance, run.startedAt, now)
		? {status: 'starting'}
		: {status: 'waiting', waitingFor: heldAtStart};
}

function readTurn(reported: RunStatus, screen: Screen, shown: Shown | undefined, now: number): Reading | undefined {
	if (!shown || isWithin(drawingAllowance, reported.at, now)) return undefined;
	if (shown.kind !== 'dialog') return {status: shown.kind === 'idle' && screen.isReadMidTurn ? 'idle' : 'working'};
	return {status: 'waiting', waitingFor: reported.waitingFor ?? shown.waitingFor, outOfQuota: shown.outOfQuota};
}

const isSameReading = (one: Reading, other: Reading) =>
	one.status === other.status && one.waitingFor === other.waitingFor && one.awaitsHook === other.awaitsHook;

/** Notes what a session's screen shows, if that is new. A run whose hooks turn out not to run is no longer watched. */
async function noteScreen(project: Project, session: Session, screen: Screen, reported?: RunStatus) {
	const at = Date.now();
	const {run} = session;
	const text = await capture(session);
	if (!run?.address || text === undefined) return;
	const shown = screen.read(text, session);
	const reading = reported ? readTurn(reported, screen, shown, at) : readStart(run, shown, at);
	if (!reading) return;

	const known = readScreenNote(project.store, run.id);
	const isKnown = known !== undefined && known.at > (reported?.at ?? 0) && isSameReading(known, reading);
	const isOverdue = isKnown && known.awaitsHook && !isWithin(startAllowance, known.at, at);
	if (!reported && (shown?.kind === 'unhooked' || isOverdue)) {
		record(project, {type: 'run.placed', session: session.id, run: run.id, address: run.address, reports: false});
	} else if (!isKnown) {
		writeScreenNote(project.store, run.id, {v: 1, at, ...reading});
	}
}

/** Notes a dialog that is open between two turns, or that it has closed. Returns what the screen shows. */
async function noteScreenAtRest({store}: Project, session: Session, screen: Screen, reported: RunStatus) {
	const at = Date.now();
	const text = await capture(session);
	if (text === undefined) return undefined;
	const shown = screen.read(text, session);
	const known = readScreenNote(store, reported.run);
	// A look that overlapped the turn's last hook may have noted `working` after it.
	const noted = known && known.at > reported.at ? known.status : 'idle';
	if (shown?.kind === 'dialog' && noted !== 'waiting') {
		const outOfQuota = shown.outOfQuota ?? reported.outOfQuota;
		writeScreenNote(store, reported.run, {v: 1, at, status: 'waiting', waitingFor: shown.waitingFor, outOfQuota});
	} else if (shown?.kind !== 'dialog' && noted !== 'idle') {
		writeScreenNote(store, reported.run, {v: 1, at, status: 'idle'});
	}
	return shown;
}

const needsCorrecting = (session: Session) =>
	!getAgent(session.agent).processes && isWatched(session) && !computerOfRun(session.run);

/** Whether its status can change with no hook and no write to the store. */
export function mayChangeUnseen({store}: Project, session: Session): boolean {
	if (!session.run || !needsCorrecting(session)) return false;
	const reported = readRunStatus(store, session.run.id);
	const shown = readScreenNote(store, session.run.id);
	const latest = shown && shown.at > (reported?.at ?? 0) ? shown : reported;
	return latest?.status !== 'idle';
}

async function readLastStep(session: Session): Promise<Step | undefined> {
	const saved = await findSavedConversation({...session, conversations: session.conversations.slice(0, 1)});
	const steps = await loadSteps(session);
	return saved && attempt(() => steps?.readLastStep(saved.transcript.path));
}

/** A hook that has reported in the meantime knows better. */
function correct({store}: Project, reported: RunStatus, change: Parameters<typeof changeRunStatus>[2]): void {
	if (readRunStatus(store, reported.run)?.at === reported.at) changeRunStatus(store, reported, change);
}

/**
 * Ends a turn that the transcript shows to have failed or been interrupted. Where it `marksTurns`, any end counts, such
 * as that of a prompt which a hook blocked. Returns whether the turn is over.
 */
export async function correctByTranscript(project: Project, session: Session, reported: RunStatus, marksTurns = false) {
	const step = await readLastStep(session);
	if (!step?.endsTurn || step.at < (reported.promptedAt ?? reported.at)) return false;
	const {kind, text, outOfQuota} = step;
	if (kind === 'error')
		correct(project, reported, {status: 'idle', error: text.slice(0, 500) || 'the turn failed', outOfQuota});
	else if (kind === 'interruption') correct(project, reported, {status: 'idle', isInterrupted: true});
	else if (marksTurns) correct(project, reported, {status: 'idle'});
	else return false;
	return true;
}

/** The hook of an ordinary prompt reports within this many milliseconds of its turn's start. */
const hookAllowance = 2000;

/** A command such as a review starts a turn with no prompt, and so with no hook. */
async function findUnpromptedTurn(project: Project, session: Session, reported: RunStatus) {
	const path = session.conversations[0]?.transcript;
	if (!path || (tryStat(path)?.mtimeMs ?? 0) <= reported.at) return;
	const step = await readLastStep(session);
	if (!step || step.endsTurn || step.at <= reported.at) return;
	if (step.kind === 'prompt' && isWithin(hookAllowance, step.at, Date.now())) return;
	correct(project, reported, {status: 'working', promptedAt: step.at});
}

/** The user has deleted or archived the conversation, and its process shows a list of others in place of the prompt. */
async function endIfDeleted(project: Project, {id, prompted, conversations}: Session, {run}: RunStatus) {
	const path = conversations[0]?.transcript;
	if (!prompted || !path || tryStat(path)) return;
	await changeJournal(project, async ({runs}) => runs[run] === id && (await endRun(project, id, run, {by: 'user'})));
}

async function correctAtRest(
	project: Project,
	session: Session,
	screen: Screen,
	reported: RunStatus,
): Promise<Shown | undefined> {
	const shown = await noteScreenAtRest(project, session, screen, reported);
	if (shown?.kind === 'dialog') await endIfDeleted(project, session, reported);
	if (shown?.kind === 'working' && !screen.isReadMidTurn) await findUnpromptedTurn(project, session, reported);
	return shown;
}

/** A dialog that follows a turn is drawn within this many milliseconds of the turn's end. */
const dialogAllowance = 1000;

/** Looks at the screen now. The hook of a turn's end comes before that end, and so before any dialog that follows it. */
export async function isAtRest(project: Project, session: Session): Promise<boolean> {
	const reported = session.run && readRunStatus(project.store, session.run.id);
	const screen = await getAgent(session.agent).screen?.();
	if (!reported || !screen) return true;
	if (reported.status !== 'idle') return false;
	const step = await readLastStep(session);
	const isRecent = isWithin(dialogAllowance, Math.max(reported.at, step?.at ?? 0), Date.now());
	const shown = await correctAtRest(project, session, screen, reported);
	return !isRecent && shown?.kind !== 'dialog' && (shown?.kind !== 'working' || step?.endsTurn === true);
}

export async function correctStatus(project: Project, session: Session): Promise<void> {
	if (!session.run || !needsCorrecting(session)) return;
	const reported = readRunStatus(project.store, session.run.id);
	const screen = await getAgent(session.agent).screen?.();
	const marksTurns = !screen?.isReadMidTurn;
	if (reported?.status === 'idle') {
		if (screen) await correctAtRest(project, session, screen, reported);
		return;
	}
	if (reported && (await correctByTranscript(project, session, reported, marksTurns))) return;
	if (!screen || (reported?.status === 'working' && marksTurns)) return;
	await noteScreen(project, session, screen, reported);
}

export async function correctStatuses(project: Project): Promise<void> {
	await Promise.all(localSessions(readJournal(project)).map(session => correctStatus(project, session)));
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
