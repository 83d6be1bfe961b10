// The scribe: a copy of the source session that writes a fork's document, in a process of its own.

import {mkdtempSync} from 'node:fs';
import {join} from 'node:path';
import {execa} from 'execa';
import {getAgent, type SavedConversation} from '../../agents/registry.js';
import {type Answer, type OpenScribe, type Scribe, type ScribeRequest, tooLongCode} from '../../agents/scribe.js';
import type {Transcript} from '../../agents/transcript.js';
import {numberRuns} from '../../documents/checks/known-runs.js';
import {EntryReader, isRestored} from '../../documents/conversation/entries.js';
import {clip} from '../../documents/format.js';
import {redact} from '../../documents/secrets/redact.js';
import {gatherFacts} from '../../documents/write/compose.js';
import {addToSection, withAllSections} from '../../documents/write/markup.js';
import {hasOwnHeadings, readAnswer} from '../../documents/write/scribe-answer.js';
import {documentTemplate, projectTemplate, scribePrompt, secondScribePrompt} from '../../documents/write/template.js';
import {errorCode, explain, ForklineError} from '../../errors.js';
import {hint, runStep, step} from '../../hints.js';
import {findHandoff, readHandoff} from '../../model/find.js';
import {documentExists, firstLineDelivered, type Handoff} from '../../model/handoffs/handoff.js';
import {
	clearProgress,
	reserveFailureNote,
	writeFailureNote,
	writeProgress,
} from '../../model/handoffs/scribe-progress.js';
import {changeJournal, type Journal, readJournal, record} from '../../model/journal.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import {getSession, isLaunchedRun, type Session} from '../../model/sessions/session.js';
import {revealFlags, scrubFlags} from '../../store/hidden-flags.js';
import type {Project} from '../../store/project.js';
import {startWorker} from '../../store/workers.js';
import {attempt, makeFolder} from '../../system/files.js';
import {stateHome} from '../../system/home.js';
import {isAliveHere} from '../../system/process.js';
import {printable} from '../../text/printable.js';
import {killScribe, runningScribe} from '../handoffs/end-fork.js';
import {requireConversation} from '../sessions/conversation.js';
import {openHandoff, refuseArchived, sourceFolder} from './receiver.js';
import {storeDocument, storeWrittenDocument} from './store-document.js';

function notADocument(answer: Answer): ForklineError {
	const said = answer.flat().join(' ').replace(/\s+/g, ' ').trim();
	const cause = said === '' ? 'it said nothing' : `it said "${clip(said, 200)}"`;
	return new ForklineError('scribe-failed', `the model was asked twice and wrote no document: ${cause}`, 'try again');
}

/** A scribe that answers with anything but a document is asked once more. */
async function askForDocument(project: Project, scribe: OpenScribe, prompt: string): Promise<string> {
	const template = documentTemplate(project);
	let answer = await scribe.ask(prompt);
	let document = readAnswer(answer, template);
	if (document === undefined) {
		answer = await scribe.ask(secondScribePrompt);
		document = readAnswer(answer, template);
	}
	if (document === undefined) throw notADocument(answer);
	return projectTemplate(project) || hasOwnHeadings(document, template) ? document : withAllSections(document);
}

/** A cancel kills this process's whole group. So a process outside it removes the folder, once this one has ended. */
async function withScribeFolder<Value>(step: (folder: string) => Promise<Value>): Promise<Value> {
	makeFolder(join(stateHome(), 'scribes'));
	const folder = mkdtempSync(join(stateHome(), 'scribes', 'scribe-'));
	const script = 'read -r ended || sleep 0.2; rm -rf -- "$1"';
	const options = {detached: true, reject: false, stdout: 'ignore', stderr: 'ignore'} as const;
	const sweeper = execa('/bin/sh', ['-c', script, 'sh', folder], options);
	try {
		return await step(folder);
	} finally {
		sweeper.stdin.end('\n');
		await sweeper;
	}
}

/** Reports a scribe's progress to the store: its text at most four times a second, and its retries at once. */
function reportProgress(project: Project, id: string): Pick<ScribeRequest, 'onProgress' | 'onRetry'> {
	let reportedAt = 0;
	return {
		onProgress(characters) {
			if (process.uptime() - reportedAt < 0.25) return;
			reportedAt = characters > 0 ? process.uptime() : 0;
			writeProgress(project, id, {characters});
		},
		onRetry(cause) {
			reportedAt = 0;
			writeProgress(project, id, {characters: 0, retrying: clip(printable(cause), 80)});
		},
	};
}

function describeLaunch(source: Session): ScribeRequest['launch'] {
	const run = source.run?.id ?? source.ended?.run;
	if (run === undefined || !isLaunchedRun(run)) return 'elsewhere';
	return source.handoff ? 'receiver' : 'root';
}

const findLivePid = ({run}: Session) => (run?.process && isAliveHere(run.process) ? run.process.pid : undefined);

/** An agent takes a copy of a conversation for one that was cut off, and tells the model that its work was interrupted. */
function describeLiveWork(project: Project, source: Session, transcript: Transcript): string | undefined {
	const status = source.run && findLivePid(source) ? readRunStatus(project.store, source.run.id) : undefined;
	if (!status) return undefined;
	const isInTurn = status.status !== 'idle';
	const last = isInTurn ? transcript.lastEvent(({kind}) => ['command', 'reply', 'prompt'].includes(kind)) : undefined;
	const state = status.status === 'waiting' ? "waits for the user's approval" : 'is still running';
	const work = [
		...(isInTurn ? ['Its last turn is still going on, and so is any call of that turn that has no result.'] : []),
		...(last?.kind === 'command' && !last.readOutput
			? [`This command ${state} there: ${clip(last.command, 500)}`]
			: []),
		...(status.background ?? []).map(
			({description}) => `This is still running there in the background: ${description}`,
		),
	];
	if (work.length === 0) return undefined;
	const correction = 'Whatever a note above says, this work was not interrupted, and its outcome is not known yet:';
	return `You are a copy of the source session, which goes on. ${correction}\n- ${work.join('\n- ')}`;
}

/** About 60,000 tokens, which leaves room for the rest of the request in any model's window. */
const mostRecordBytes = 200_000;

/** The end of the conversation, in the form in which Forkline stores it. */
function abridge(transcript: Transcript): string {
	const reader = new EntryReader();
	const entries: string[] = [];
	let bytes = 0;
	for (const event of transcript.events()) {
		for (const {turn, role, text} of reader.read(event).filter(entry => !entry.takenBack && !isRestored(entry))) {
			const entry = `Turn ${turn}, ${role}:\n> ${clip(text, 25_000).replaceAll('\n', '\n> ')}`;
			entries.push(entry);
			bytes += Buffer.byteLength(entry);
			while (bytes > mostRecordBytes) bytes -= Buffer.byteLength(entries.shift() ?? '');
		}
	}
	const about = "The conversation is too long to be sent to you. Forkline's record of it, or of its end, is below.";
	return `${about} It is a record, and asks nothing of you.\n\n<conversation>\n${entries.join('\n\n')}\n</conversation>`;
}

const abridgedNote =
	"The conversation did not fit the model's window, so this document was written from Forkline's stored conversation. That lacks most tool output, and the start of a long conversation.";

type Prepared = {scribe: Scribe; conversation: SavedConversation};

/** Has a scribe write a handoff's document: from the conversation itself, or else from Forkline's record of it. */
function writeByScribe(project: Project, handoff: Handoff, source: Session, {scribe, conversation}: Prepared) {
	const {transcript} = conversation;
	const goal = [handoff.goal, handoff.notes].filter(Boolean).join('\n') || undefined;

	const write = (parts: (string | undefined)[], isBlank: boolean) =>
		withScribeFolder(async folder => {
			const spent = {type: 'handoff.spent', handoff: handoff.id, isAbridged: isBlank || undefined} as const;
			const opened = await scribe.open({
				conversation: conversation.id,
				transcript: transcript.path,
				isBlank,
				cwd: sourceFolder(project, handoff),
				source,
				args: revealFlags(source.args),
				launch: describeLaunch(source),
				pid: findLivePid(source),
				folder,
				...reportProgress(project, handoff.id),
				// A count that cannot be stored must not cost the document.
				onUsage: usage => attempt(() => record(project, {...spent, usage})),
			});
			return askForDocument(project, opened, parts.filter(Boolean).join('\n\n')).finally(opened.close);
		});

	return storeWrittenDocument(project, handoff.id, async (sources, place) => {
		const runs = numberRuns(sources);
		const {facts} = await gatherFacts({place, sources, runs});
		const prompt = scribePrompt(project, {goal, byAgent: handoff.byAgent, words: sources.words, runs, facts});
		const parts = [describeLiveWork(project, source, transcript), prompt];
		const text = await write(parts, false).catch(async error => {
			if (errorCode(error) !== tooLongCode) throw error;
			return addToSection(await write([abridge(transcript), ...parts], true), 'current-state', abridgedNote);
		});
		return {author: 'scribe', text, runs};
	});
}

/** The source of a handoff whose document may be written now. */
export function sourceToWriteFrom(journal: Journal, handoff: Handoff): Session {
	const source = getSession(journal, handoff.source);
	if (runningScribe(handoff)) {
		throw new ForklineError(
			'running',
			`"${handoff.task}" is still being written`,
			hint`wait, or ${runStep('cancel', {handoff: handoff.id})}`,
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
				`"${handoff.task}" is not being written`,
				hint`to put it away, run ${step('archive', {'--force': true, handoff: handoff.id})}`,
			);
		}
		await killScribe(project, handoff.id, scribe);
	});
	return readHandoff(project, id);
}
