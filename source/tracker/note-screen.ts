import {getAgent} from '../agents/registry.js';
import type {Screen, Shown} from '../agents/screen.js';
import {record} from '../model/journal.js';
import type {RunStatus} from '../model/sessions/run-status.js';
import {readScreenNote, type ScreenNote, writeScreenNote} from '../model/sessions/screen-note.js';
import type {Run, Session} from '../model/sessions/session.js';
import {heldAtStart} from '../model/sessions/status.js';
import type {Project} from '../store/project.js';
import {isAliveHere} from '../system/process.js';
import {withoutColours} from '../text/printable.js';
import {isWithin} from '../text/time.js';
import {loadHost} from './choose-host.js';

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
export async function noteScreen(project: Project, session: Session, screen: Screen, reported?: RunStatus) {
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
export async function noteScreenAtRest({store}: Project, session: Session, screen: Screen, reported: RunStatus) {
	const at = Date.now();
	const text = await capture(session);
	if (text === undefined) return undefined;
	const shown = screen.read(text, session);
	const known = readScreenNote(store, reported.run);
	const wasOpen = known?.status === 'waiting' && known.at > reported.at;
	if (shown?.kind === 'dialog' && !wasOpen) {
		const outOfQuota = shown.outOfQuota ?? reported.outOfQuota;
		writeScreenNote(store, reported.run, {v: 1, at, status: 'waiting', waitingFor: shown.waitingFor, outOfQuota});
	} else if (shown?.kind !== 'dialog' && wasOpen) {
		writeScreenNote(store, reported.run, {v: 1, at, status: 'idle'});
	}
	return shown;
}
