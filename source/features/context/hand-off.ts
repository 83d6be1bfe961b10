import {findSavedConversation, getAgent} from '../../agents/registry.js';
import {explain} from '../../errors.js';
import {readHandoff, readSession} from '../../model/find.js';
import {firstLine} from '../../model/handoffs/first-line.js';
import {documentExists, getHandoff, type Handoff} from '../../model/handoffs/handoff.js';
import {changeJournal, readJournal, record} from '../../model/journal.js';
import {readRunStatus, runFile} from '../../model/sessions/run-status.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {whenFull} from '../../store/settings.js';
import {writeWhole} from '../../system/files.js';
import {thisProcess} from '../../system/process.js';
import {pause, waitUntil} from '../../system/wait.js';
import {slug} from '../../text/slug.js';
import {handoffView} from '../../tracker/views.js';
import {tellAttached} from '../attention/tell.js';
import {clearInPlace, findTemplate} from '../autoclear/clear.js';
import {HeldBack, isNewTurn, requireNoNewTurn} from '../autoclear/type-safely.js';
import {startFork} from '../fork/create.js';

async function beganPast(session: Session, budget: number): Promise<boolean> {
	for (const event of (await findSavedConversation(session))?.transcript.events() ?? [])
		if (event.kind === 'usage') return event.tokens > budget;
	return false;
}

/** The handoff once its document exists. It throws if the scribe fails or is cancelled. */
async function waitForDocument(project: Project, id: string): Promise<Handoff> {
	for (; ; await pause(200)) {
		const handoff = readHandoff(project, id);
		const {scribe, failure} = handoffView(project, readJournal(project), handoff);
		if (handoff.generation !== undefined && documentExists(handoff)) return handoff;
		if (!scribe && failure) throw new Error(failure);
	}
}

type Job = {session: string; promptedAt: number; budget: number; hasSchedule: boolean};
type Progress = Partial<Pick<NonNullable<Session['handingOff']>, 'handoff' | 'isClearing' | 'outcome' | 'isFinal'>>;

async function takeSteps(project: Project, session: Session, job: Job, note: (progress: Progress) => void) {
	const {id, name, isInPlace} = session;
	if (isInPlace && (await beganPast(session, job.budget)))
		throw new Error('a fresh conversation is already past the budget, so raise contextBudget');
	await waitUntil(() => requireNoNewTurn(project, id, job.promptedAt).status === 'idle', 5000);
	const task = (isInPlace && getHandoff(readJournal(project), session.handoff)?.task) || slug(name) || 'handoff';
	const fork = await startFork(project, {source: id, task, open: false, isInPlace: true});
	note({handoff: fork.id});
	const handoff = await waitForDocument(project, fork.id);

	requireNoNewTurn(project, id, job.promptedAt);
	if (handoff.receivers.length > 0 || handoff.archivedAt || whenFull() !== 'handoff') return 'it was called off';
	if (job.hasSchedule) throw new Error('prompts are scheduled in it, which would end');
	if (!getAgent(session.agent).promptBox) throw new Error(`Forkline cannot clear ${getAgent(session.agent).title}`);
	const onClearing = () => note({isClearing: true});
	const template = findTemplate(project, session);
	await clearInPlace(project, id, {since: job.promptedAt, template, prompt: firstLine(handoff), onClearing});
	return 'handed off to itself';
}

/** What the row says, and what the user is told at their next prompt. A turn that came before the clearing is no failure. */
function describeFailure(project: Project, id: string, {handoff, isClearing}: Progress, error: unknown) {
	const cause = error instanceof HeldBack ? error.why : explain(error).message;
	if (isClearing && readSession(project, id).successor) {
		const outcome = `cleared, and its first line was not sent: ${cause}`;
		const step = `Paste the line from \`forkline copy --first-line ${handoff}\`.`;
		return {outcome, notice: `this session was full and was ${outcome}. ${step}`};
	}
	if (isNewTurn(error)) return undefined;
	const isReady = handoff !== undefined && documentExists(readHandoff(project, handoff));
	const outcome = isReady ? `its handoff is ready to open; not cleared: ${cause}` : `no handoff: ${cause}`;
	const step = isReady ? ` Run \`forkline open ${handoff}\`.` : '';
	return {outcome, notice: `this session is full, and ${outcome}.${step}`};
}

/** The worker's side of `handOffIfFull`. */
export async function handOff(project: Project, job: Job): Promise<void> {
	// Taking the lock waits for the record that names this process.
	const session = await changeJournal(project, () => readSession(project, job.session));
	let progress: Progress = {};
	function note(more: Progress): void {
		progress = {...progress, ...more};
		record(project, {type: 'session.handing-off', session: session.id, worker: thisProcess(), ...progress});
	}
	try {
		note({outcome: await takeSteps(project, session, job, note)});
	} catch (error) {
		const failure = describeFailure(project, session.id, progress, error);
		if (!failure) return note({outcome: 'not cleared, since a new turn began'});
		const {outcome, notice} = failure;
		note({outcome, isFinal: true});
		if (session.run && readRunStatus(project.store, session.run.id))
			writeWhole(runFile(project.store, session.run.id, 'notice'), `Forkline: ${notice}`);
		await tellAttached();
	}
}
