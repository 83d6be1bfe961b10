import {explain, ForklineError} from '../../errors.js';
import {findSession} from '../../model/find.js';
import {documentExists} from '../../model/handoffs/handoff.js';
import {currentHandoffs} from '../../model/handoffs/tasks.js';
import {changeJournal, type Journal, readJournal, record} from '../../model/journal.js';
import {askWake, isWakeAsked, ring} from '../../model/messages/inbox.js';
import {runningSessions, type Session} from '../../model/sessions/session.js';
import {startWorker} from '../../store/jobs.js';
import type {Project} from '../../store/project.js';
import {isAlive} from '../../system/process.js';
import {waitUntil} from '../../system/wait.js';
import {isUnread, openHolder} from '../../tracker/notes.js';
import {isActive, type OptIn, readOptIn} from './opt-in.js';
import {awaitStop, heldBack, longestStopWait, sessionDriver, typeLine} from './type-safely.js';

function activeOptIn(folder: string): OptIn {
	const optIn = readOptIn(folder);
	if (isActive(optIn)) return optIn;
	throw readOptIn(folder)?.on
		? new ForklineError(
				'autoclear-untested',
				'auto-clear has not been tested since it was last changed',
				'run `forkline autoclear test`',
			)
		: new ForklineError(
				'autoclear-off',
				`auto-clear is off in ${folder}`,
				'the user can turn it on there with `forkline autoclear on`',
			);
}

const savedNote = (journal: Journal, session: Session) =>
	currentHandoffs(journal).findLast(
		note => note.note && isUnread(note) && openHolder(journal, note.source)?.id === session.id && documentExists(note),
	);

/** For a command at a shell: the one session in the folder that has saved a note. */
export function findSaver(project: Project, folder: string): Session | undefined {
	activeOptIn(folder);
	const journal = readJournal(project);
	const savers = runningSessions(journal).filter(session => session.cwd === folder && savedNote(journal, session));
	if (savers.length <= 1) return savers[0];
	throw new ForklineError(
		'ambiguous',
		`several sessions have saved a note: ${savers.map(({name}) => name).join(', ')}`,
		'name one',
	);
}

/** Starts the process that waits for the saver's turn to end, and clears it. */
export function armAutoclear(project: Project, saver: Session | undefined): Promise<Session> {
	return changeJournal(project, journal => {
		const optIn = saver && activeOptIn(saver.cwd);
		const note = saver && savedNote(journal, saver);
		if (!saver || !optIn || !note)
			throw new ForklineError(
				'no-handover',
				'no open session has saved a handover that is unread',
				'save one with handover_put first',
			);
		sessionDriver(project, saver, optIn.template);
		const handover = `${note.id}.${note.generation}`;
		const last = saver.autoclear;
		if (last && (isAlive(last.worker) || (last.handover === handover && last.typed))) {
			throw new ForklineError(
				'once',
				'auto-clear has already been started for this handover',
				'see `forkline autoclear status`',
			);
		}
		const worker = startWorker(project, {job: 'autoclear', session: saver.id, savedAt: note.writtenAt ?? 0});
		record(project, {type: 'session.clearing', session: saver.id, handover, worker});
		return saver;
	});
}

/** The worker's side of `armAutoclear`. */
export async function runAutoclear(project: Project, id: string, savedAt: number): Promise<void> {
	const session = await changeJournal(project, journal => findSession(journal, id));
	const run = session.run?.id ?? '';
	let typed = false;
	const say = (outcome: string) => record(project, {type: 'session.cleared', session: id, typed, outcome});
	try {
		await awaitStop(project, id, savedAt);
		// Either may have changed during the wait.
		const typist = sessionDriver(project, session, activeOptIn(session.cwd).template);
		if (!savedNote(readJournal(project), session)) throw heldBack('the note is gone, or has been read');
		await typeLine(project, id, typist, '/clear', savedAt, () => {
			typed = true;
		});
		if (!(await waitUntil(() => findSession(readJournal(project), id).successor, 20_000)))
			return say('/clear was typed, and no fresh conversation began');
		askWake(project.store, run);
		say(clearedOutcome);
		// A fresh conversation takes a moment to watch its bell.
		await waitUntil(() => !isWakeAsked(project.store, run) || void ring(project.store, run), 20_000, 1000);
	} catch (error) {
		say(explain(error).message);
	}
}

const clearedOutcome = 'cleared';

export async function awaitAutoclear(project: Project, id: string): Promise<void> {
	const outcome = await waitUntil(
		() => {
			const last = findSession(readJournal(project), id).autoclear;
			return last && !isAlive(last.worker)
				? (findSession(readJournal(project), id).autoclear?.outcome ?? 'its process was killed')
				: last?.outcome;
		},
		longestStopWait + 60_000,
		100,
	);
	if (outcome !== clearedOutcome)
		throw new ForklineError(
			'held-back',
			outcome ?? 'auto-clear gave no answer',
			'type /clear in the session; the note is kept',
		);
}
