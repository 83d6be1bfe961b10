// What a session's last turn means for the user: whether it is unread or was cut off, and its one line.
import {getAgent} from '../agents/registry.js';
import type {Fact} from '../model/journal.js';
import {readStepNote} from '../model/sessions/run-notes.js';
import {type RunStatus, readRunStatus} from '../model/sessions/run-status.js';
import {findLastTurn, hasOpenTurn, type Reported, type Session} from '../model/sessions/session.js';
import type {Activity} from '../model/sessions/status.js';
import type {Project} from '../store/project.js';
import {attempt} from '../system/files.js';
import {printable} from '../text/printable.js';

/** The quick readings of a session's transcript, if its agent has them. */
export async function loadSteps({agent}: Session) {
	const transcripts = await getAgent(agent).transcripts?.();
	return transcripts?.steps?.();
}

function readNote({store}: Project, {id, run}: Session, reported: Reported) {
	return run && readStepNote(store, run.id, id, reported);
}

/** An ended session costs no file access. `request` is the id of its open request. */
export function readTurnView(project: Project, session: Session, present: Activity, request: string | undefined) {
	const {status, waitingFor} = present;
	const turn = findLastTurn(session, present);
	const isBusy = status === 'working' || status === 'waiting';
	const unread = !isBusy && Boolean(turn?.isUnread);
	const error = present.error ?? (unread ? turn?.error : undefined);

	function chooseLine(): string | undefined {
		if (status === 'waiting') {
			const note = request ? readNote(project, session, present) : undefined;
			return note && note.request === request ? note.line : waitingFor && printable(waitingFor);
		}
		if (status === 'working' || !turn || session.run?.hooked === false)
			return readNote(project, session, present)?.line;
		return turn.line;
	}

	return {
		unread,
		error: error ?? null,
		outOfQuota: Boolean(present.outOfQuota || (!isBusy && turn?.outOfQuota)),
		resets: (!isBusy && turn?.resets) || null,
		asks: (!isBusy && turn?.asks && turn.line) || null,
		activity: chooseLine() ?? null,
		interrupted: status !== 'working' && Boolean(turn?.isCut),
	};
}

/** No hook fires when the user interrupts a turn, so only the transcript tells that from a turn that was going on. */
async function wasMidTurn(session: Session, reported: RunStatus): Promise<boolean> {
	if (reported.status === 'idle') return false;
	const path = session.conversations[0]?.transcript;
	const steps = await loadSteps(session);
	const step = path ? attempt(() => steps?.readLastStep(path)) : undefined;
	return !(step?.endsTurn && step.at >= (reported.promptedAt ?? 0));
}

/** What to keep of a run's last turn when its process has gone. Call it before the run's files are cleared away. */
export async function readLeftTurn(project: Project, session: Session): Promise<Fact[]> {
	if (!session.run) return [];
	const reported = readRunStatus(project.store, session.run.id);
	const line = readNote(project, session, reported)?.line;
	const isOpen = hasOpenTurn(session, reported);
	// Without hooks, only the note of its last step says what it did.
	if (!isOpen && (session.run.hooked || !line)) return [];
	const isCut = isOpen && reported !== undefined && (await wasMidTurn(session, reported));
	return isCut || line || session.turn ? [{type: 'turn.left', session: session.id, line, isCut}] : [];
}
