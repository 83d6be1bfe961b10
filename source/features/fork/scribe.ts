import {getAgent} from '../../agents/registry.js';
import {redact} from '../../documents/secrets/redact.js';
import {explain, ForklineError} from '../../errors.js';
import {findHandoff, readHandoff} from '../../model/find.js';
import {documentExists, firstLineDelivered, type Handoff} from '../../model/handoffs/handoff.js';
import {clearProgress, reserveFailureNote, writeFailureNote} from '../../model/handoffs/progress.js';
import {changeJournal, type Journal, readJournal, record} from '../../model/journal.js';
import type {Session} from '../../model/sessions/session.js';
import {getSession} from '../../model/sessions/session.js';
import {scrubFlags} from '../../store/hidden-flags.js';
import {startWorker} from '../../store/jobs.js';
import type {Project} from '../../store/project.js';
import {killScribe, runningScribe} from '../handoffs/end-fork.js';
import {requireConversation} from '../sessions/conversation.js';
import {writeByScribe} from './ask-scribe.js';
import {openHandoff, refuseArchived} from './open.js';
import {storeDocument} from './store-document.js';

/** The source of a handoff whose document may be written now. */
export function sourceToWriteFrom(journal: Journal, handoff: Handoff): Session {
	const source = getSession(journal, handoff.source);
	if (runningScribe(handoff)) {
		throw new ForklineError(
			'running',
			`the scribe of "${handoff.task}" is still writing`,
			`wait, or run \`forkline cancel ${handoff.id}\``,
		);
	}
	if (source && handoff.stored && !firstLineDelivered(handoff) && !documentExists(handoff)) return source;
	throw new ForklineError(
		'not-pending',
		`"${handoff.task}" is not waiting for a document`,
		'fork again to make a new one',
	);
}

/** The scribe of a session's agent, and the conversation that it will be given. Throws if either is lacking. */
export async function prepareScribe(project: Project, source: Session) {
	const agent = getAgent(source.agent);
	if (!agent.scribe) {
		throw new ForklineError(
			'no-conversation',
			`"${source.name}" runs ${agent.title}, whose conversation Forkline cannot read`,
			'fork it with `--no-model` for a draft from git, or with `--from FILE`',
		);
	}
	const conversation = await requireConversation(project, source);
	return {scribe: await agent.scribe(), conversation};
}

/** Starts the scribe in a process of its own, which goes on to open the receiver if `open` is set. */
export function startScribe(project: Project, id: string, open: boolean): Promise<void> {
	return changeJournal(project, async journal => {
		const handoff = findHandoff(journal, id);
		refuseArchived(handoff);
		await prepareScribe(project, sourceToWriteFrom(journal, handoff));
		reserveFailureNote(project, id);
		record(project, {
			type: 'handoff.scribing',
			handoff: id,
			worker: startWorker(project, {job: 'scribe', handoff: id, open}),
		});
	});
}

/** Writes the document with no model, for when the scribe cannot. */
export function draftDocument(project: Project, id: string): Promise<void> {
	const journal = readJournal(project);
	sourceToWriteFrom(journal, findHandoff(journal, id));
	return storeDocument(project, id, {author: 'draft'});
}

function describeFailure(error: unknown): string {
	const {message, hint} = explain(error);
	return hint === 'try again' ? message : `${message}; ${hint}`;
}

function recordFailure(project: Project, id: string, reason: string): void {
	try {
		record(project, {type: 'handoff.failed', handoff: id, reason});
	} catch {
		writeFailureNote(project, id, reason);
		return;
	}
	clearProgress(project, id);
}

/** The worker's side of `startScribe`. */
export async function runScribe(project: Project, id: string, open: boolean): Promise<void> {
	// Taking the lock waits for the record that names this process. With none, its starter was killed first.
	const handoff = await changeJournal(project, journal => findHandoff(journal, id));
	const source = getSession(readJournal(project), handoff.source);
	if (handoff.worker?.process.pid !== process.pid || !source) return;
	try {
		await writeByScribe(project, handoff, source, await prepareScribe(project, source));
		if (open) await openHandoff(project, id, {again: false});
		clearProgress(project, id);
	} catch (error) {
		recordFailure(project, id, await redact(scrubFlags(describeFailure(error), source.args)));
	}
}

/** Stops a running scribe. The handoff stays pending, and can be retried or archived. */
export async function cancelScribe(project: Project, id: string): Promise<Handoff> {
	await changeJournal(project, async journal => {
		const handoff = findHandoff(journal, id);
		const scribe = runningScribe(handoff);
		if (!scribe) {
			throw new ForklineError(
				'not-running',
				`no scribe is writing "${handoff.task}"`,
				`to put it away, run \`forkline archive --force ${handoff.id}\``,
			);
		}
		await killScribe(project, handoff.id, scribe);
	});
	return readHandoff(project, id);
}
