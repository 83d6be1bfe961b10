import {mergeFlags} from '../../agents/claude/flags.js';
import {savedConversation} from '../../agents/claude/transcript-files.js';
import {explain, ForklineError, usageError} from '../../errors.js';
import {findSession, keptHandoffs} from '../../model/find.js';
import {firstLine} from '../../model/handoffs/first-line.js';
import {documentExists} from '../../model/handoffs/handoff.js';
import {changeJournal, type Journal, readJournal, record} from '../../model/journal.js';
import {chosenName, freeName} from '../../model/sessions/names.js';
import {type Session, wasCutOff} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {newId} from '../../system/ids.js';
import {shortSlug} from '../../text/slug.js';
import {recoverReceipts} from '../../tracker/lost-receipts.js';
import {settleRuns} from '../../tracker/runs.js';
import {launch, readyHost, runStarted} from './launch.js';
import {lookUpSession} from './look-up.js';

/** Systems limit one argument to 128 KiB. */
const longestPrompt = 100_000;

export type NewSession = {cwd: string; prompt?: string; name?: string; args?: string[]; worktree?: string};

export async function newSession(
	project: Project,
	{cwd: here, prompt, name, args: given, worktree}: NewSession,
): Promise<Session> {
	if (prompt && (Buffer.byteLength(prompt) > longestPrompt || prompt.includes('\0'))) {
		throw usageError('a prompt is text of at most 100,000 bytes', 'put it in a file, and run `forkline open FILE`');
	}
	const args = mergeFlags(readSettings().claudeArgs, given);
	const host = await readyHost(here);
	if (name !== undefined) chosenName(readJournal(project), name);
	const cwd =
		worktree === undefined
			? here
			: (await (await import('../../git/worktrees.js')).ensureWorktree(here, worktree)).path;
	const id = newId();
	// Its start goes in the journal, to name and find the session by.
	const opening = prompt
		? (await (await import('../../documents/secrets/redact.js')).redact(prompt)).slice(0, 200)
		: undefined;
	await changeJournal(project, journal => {
		const own =
			name === undefined
				? freeName(journal, shortSlug(opening ?? worktree ?? '') || 'session')
				: chosenName(journal, name);
		record(project, {type: 'session.created', session: id, name: own, cwd, args, opening}, runStarted(id));
	});
	return launch(project, host, id, {prompt});
}

function transcriptGone(journal: Journal, session: Session): ForklineError {
	const handoffs = keptHandoffs(journal).filter(documentExists);
	const handoff =
		handoffs.findLast(({source}) => source === session.id) ?? handoffs.find(({id}) => id === session.handoff);
	return new ForklineError(
		'transcript-gone',
		`the transcript of "${session.name}" is gone; Claude Code deletes old ones`,
		handoff
			? `go on from its handoff: \`forkline open ${handoff.id}\``
			: 'it has no handoff either; start anew with `forkline new`',
	);
}

export async function resumeSession(project: Project, query: string): Promise<Session> {
	await settleRuns(project);
	const {id, cwd, agent, handoff: received} = await lookUpSession(project, query);
	if (agent)
		throw new ForklineError(
			'no-resume',
			`Forkline cannot resume ${agent}`,
			`use its own resume, or \`forkline open ${received} --agent ${agent}\``,
		);
	recoverReceipts(project, received);
	const host = await readyHost(cwd);
	const start = await changeJournal(project, journal => {
		const session = findSession(journal, id);
		if (session.run)
			throw new ForklineError('running', `"${session.name}" is running`, `run \`forkline attach ${id}\``);
		const resume = savedConversation(session.conversations)?.id;
		if (!resume && session.prompted) throw transcriptGone(journal, session);
		record(project, runStarted(id));
		const handoff = journal.handoffs[session.handoff ?? ''];
		const owed = handoff && !handoff.receipts[id] && documentExists(handoff);
		return {resume, prompt: owed ? firstLine(handoff) : undefined};
	});
	return launch(project, host, id, start);
}

/** Resumes every session that was cut off. One that cannot be does not hold up the others. */
export async function resumeAll(project: Project) {
	await settleRuns(project);
	const resumed: Session[] = [];
	const failures: {session: string; message: string; hint: string}[] = [];
	for (const {id} of Object.values(readJournal(project).sessions).filter(wasCutOff)) {
		await resumeSession(project, id).then(
			session => resumed.push(session),
			error => failures.push({session: id, message: explain(error).message, hint: explain(error).hint}),
		);
	}
	return {resumed, failures};
}

export async function renameSession(project: Project, query: string, name: string): Promise<Session> {
	const {id} = await lookUpSession(project, query);
	await changeJournal(project, journal =>
		record(project, {type: 'session.renamed', session: id, name: chosenName(journal, name, id)}),
	);
	return findSession(readJournal(project), id);
}

export async function hideSession(project: Project, query: string, hidden: boolean): Promise<Session> {
	const {id} = await lookUpSession(project, query);
	record(project, {type: 'session.hidden', session: id, hidden});
	return findSession(readJournal(project), id);
}

/** The conversation that a document can be written from. */
export function requireConversation(project: Project, source: Session) {
	const conversation = savedConversation(source.conversations);
	if (conversation) return conversation;
	if (source.prompted && !source.run) throw transcriptGone(readJournal(project), source);
	throw new ForklineError(
		'no-conversation',
		`"${source.name}" has no conversation to hand off yet`,
		'give it a prompt first, or fork it with `--from FILE`',
	);
}
