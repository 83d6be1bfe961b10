import {explain, ForklineError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import {findSession, readSession} from '../../model/find.js';
import {documentExists} from '../../model/handoffs/handoff.js';
import {currentHandoffs} from '../../model/handoffs/tasks.js';
import {changeJournal, type Journal, readJournal, record} from '../../model/journal.js';
import {askWake, isWakeAsked, ring} from '../../model/messages/inbox.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import {runningSessions, type Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {startWorker} from '../../store/workers.js';
import {isAlive} from '../../system/process.js';
import {waitUntil} from '../../system/wait.js';
import {isUnread, openHolder} from '../../tracker/notes.js';
import {findMod, isActive, type OptIn, readOptIn, type Template} from './opt-in.js';
import {builtInTerminal} from './terminals.js';
import {
	HeldBack,
	longestStopWait,
	requireNoNewTurn,
	sessionDriver,
	typeLine,
	waitForClearing,
	waitForStop,
} from './type-safely.js';

const clearedOutcome = 'cleared';

function requireOn(folder: string): OptIn {
	const optIn = readOptIn(folder);
	if (optIn?.on) return optIn;
	const advice = hint`the user can turn it on there with ${step('autoclear on')}`;
	throw new ForklineError('autoclear-off', `auto-clear is off in ${folder}`, advice);
}

/** The commands that type into a session. It throws if that is needed and cannot be done. */
async function requireTemplate(project: Project, session: Session): Promise<Template> {
	const optIn = requireOn(session.cwd);
	if (await findMod(project, session)) return optIn.template;
	if (!isActive(optIn)) {
		const cause = 'auto-clear has not been tested since it was last changed';
		throw new ForklineError('autoclear-untested', cause, hint`run ${step('autoclear test')}`);
	}
	sessionDriver(project, session, optIn.template);
	return optIn.template;
}

/** The commands that the user has tested, or else tmux's, where Forkline can read the prompt before it types. */
export function findTemplate({store}: Project, {cwd, run}: Session): Template | undefined {
	const optIn = readOptIn(cwd);
	if (isActive(optIn) && optIn?.template.read) return optIn.template;
	const isInTmux = run && readRunStatus(store, run.id)?.terminal?.TMUX_PANE;
	return isInTmux ? builtInTerminal('tmux').template() : undefined;
}

type Clearing = {since: number; template?: Template; prompt?: string; onClearing: () => void};

/** Clears an idle session that has begun no turn since a time, and gives the fresh conversation a prompt. The mod types nothing. */
export async function clearInPlace(project: Project, id: string, {since, template, prompt, onClearing}: Clearing) {
	const session = readSession(project, id);
	const mod = await findMod(project, session);
	const driver = mod ? undefined : template && sessionDriver(project, session, template);
	if (mod) {
		const status = requireNoNewTurn(project, id, since);
		onClearing();
		const refusal = await mod.clear(project.store, status, prompt);
		if (refusal) throw new HeldBack(refusal);
	} else if (driver) await typeLine(project, id, driver, '/clear', since, onClearing);
	else throw new HeldBack("Forkline's mod has not loaded in it, and it has no terminal to type into");

	const successor = await waitUntil(() => readSession(project, id).successor, 20_000);
	if (!successor) throw new ForklineError('held-back', 'no fresh conversation began', 'look at the session');
	if (!driver || !prompt) return;
	await waitForClearing(project, successor, since);
	await typeLine(project, successor, driver, prompt, since);
}

const findUnreadNote = (journal: Journal, saver: Session) =>
	currentHandoffs(journal)
		.filter(handoff => handoff.note && isUnread(handoff))
		.findLast(note => openHolder(journal, note.source)?.id === saver.id && documentExists(note));

/** For a command at a shell: the one session in the folder that has saved a note. */
export function findSaver(project: Project, folder: string): Session | undefined {
	requireOn(folder);
	const journal = readJournal(project);
	const savers = runningSessions(journal).filter(session => session.cwd === folder && findUnreadNote(journal, session));
	if (savers.length <= 1) return savers[0];
	const names = savers.map(({name}) => name).join(', ');
	throw new ForklineError('ambiguous', `several sessions have saved a note: ${names}`, 'name one');
}

const noNote = () =>
	new ForklineError(
		'no-handover',
		'no open session has saved a note that is unread',
		'save one with handover_put first',
	);

/** Starts the process that waits for the saver's turn to end, and clears it. */
export function armAutoclear(project: Project, given: Session | undefined): Promise<Session> {
	return changeJournal(project, async journal => {
		if (!given) throw noNote();
		const saver = findSession(journal, given.id);
		await requireTemplate(project, saver);
		const note = findUnreadNote(journal, saver);
		if (!note) throw noNote();

		const generation = `${note.id}.${note.generation}`;
		const last = saver.autoclear;
		if (last && ((!last.outcome && isAlive(last.worker)) || (last.handover === generation && last.typed))) {
			throw new ForklineError(
				'once',
				'auto-clear has already been started for this note',
				hint`see ${step('autoclear status')}`,
			);
		}
		const worker = startWorker(project, {job: 'autoclear', session: saver.id, savedAt: note.writtenAt ?? 0});
		record(project, {type: 'session.clearing', session: saver.id, handover: generation, worker});
		return saver;
	});
}

/** A fresh conversation takes a moment to watch its bell, so this rings until it has woken. */
async function ringUntilAwake(store: string, run: string): Promise<void> {
	await waitUntil(
		() => {
			if (!isWakeAsked(store, run)) return true;
			ring(store, run);
			return false;
		},
		20_000,
		1000,
	);
}

/** The worker's side of `armAutoclear`. */
export async function runAutoclear(project: Project, id: string, savedAt: number): Promise<void> {
	// Taking the lock waits for the record that names this process.
	const session = await changeJournal(project, journal => findSession(journal, id));
	let typed = false;
	const recordOutcome = (outcome: string) => record(project, {type: 'session.cleared', session: id, typed, outcome});
	try {
		const {run} = await waitForStop(project, id, savedAt);
		// Either may have changed during the wait.
		const template = await requireTemplate(project, session);
		if (!findUnreadNote(readJournal(project), session)) throw new HeldBack('the note is gone, or has been read');

		await clearInPlace(project, id, {
			since: savedAt,
			template,
			onClearing: () => {
				typed = true;
			},
		});
		askWake(project.store, run);
		recordOutcome(clearedOutcome);
		await ringUntilAwake(project.store, run);
	} catch (error) {
		// A refusal by the mod has cleared nothing, so the note may be tried again.
		typed &&= !(error instanceof HeldBack);
		recordOutcome(explain(error).message);
	}
}

function readOutcome(project: Project, id: string): string | undefined {
	// The worker is looked at first, so that an outcome that it recorded before it ended is seen.
	const worker = readSession(project, id).autoclear?.worker;
	const hasEnded = worker !== undefined && !isAlive(worker);
	return readSession(project, id).autoclear?.outcome ?? (hasEnded ? 'its process was killed' : undefined);
}

export async function waitForAutoclear(project: Project, id: string): Promise<void> {
	const outcome = await waitUntil(() => readOutcome(project, id), longestStopWait + 60_000, 100);
	if (outcome === clearedOutcome) return;
	const hint = 'type /clear in the session; the note is kept';
	throw new ForklineError('held-back', outcome ?? 'auto-clear gave no answer', hint);
}
