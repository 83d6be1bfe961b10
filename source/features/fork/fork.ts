import {checkFlags} from '../../agents/claude/flags.js';
import {savedConversation} from '../../agents/claude/transcript-files.js';
import {chosenAgent} from '../../agents/custom.js';
import {redact} from '../../documents/secrets/redact.js';
import {usageError} from '../../errors.js';
import {readBranch} from '../../git/checkout.js';
import {ensureWorktree} from '../../git/worktrees.js';
import {findHandoff, findSession} from '../../model/find.js';
import {newDocumentPath} from '../../model/handoffs/folder.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {joinTask, namedTask, type TaskName} from '../../model/handoffs/tasks.js';
import {changeJournal, readJournal, record} from '../../model/journal.js';
import {chosenName} from '../../model/sessions/names.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {newId} from '../../system/ids.js';
import {waitUntil} from '../../system/wait.js';
import {characterCount} from '../../text/printable.js';
import {shortSlug, slug} from '../../text/slug.js';
import {isWithin} from '../../text/time.js';
import {readyHost} from '../sessions/launch.js';
import {requireConversation} from '../sessions/lifecycle.js';
import {lookUpSession} from '../sessions/look-up.js';
import {editorCommand} from './edit.js';
import {readableDocument, taskOfFile} from './open.js';
import {draftDocument, startScribe} from './scribe.js';

export type Fork = {
	source: string;
	goal?: string;
	task?: string;
	name?: string;
	args?: string[];
	/** A document that exists already, to be pointed at where it lies. */
	from?: string;
	notes?: string;
	noModel?: boolean;
	stopSource?: boolean;
	worktree?: string;
	withChanges?: boolean;
	agent?: string;
	/** The user edits the document before it is opened. */
	edit?: boolean;
	open: boolean;
};

const longestGoal = 4000;

/** The user's words go in the journal, so they are redacted first. */
async function ownWords(text: string | undefined, what: string): Promise<string | undefined> {
	if (!text?.trim()) return undefined;
	if (characterCount(text) <= longestGoal) return redact(text.trim());
	throw usageError(`${what} over 4,000 characters`, 'add the rest to the document with `--edit`');
}

function taskOf(fork: Fork, goal: string | undefined, file: string | undefined, source: Session): TaskName {
	if (fork.task !== undefined) return namedTask(fork.task);
	const fromGoal = shortSlug(goal ?? '');
	if (fromGoal || file) return {task: fromGoal || taskOfFile(file ?? '')};
	const branch = readBranch(source.cwd);
	return branch && slug(branch) ? {task: slug(branch), title: branch} : {task: slug(source.name) || 'handoff'};
}

/** Claude writes its transcript a moment after the first prompt. */
async function awaitConversation(project: Project, {id}: Session, needed: boolean): Promise<void> {
	const source = () => findSession(readJournal(project), id);
	const young = () => source().run && (source().prompted || isWithin(3000, source().changedAt, Date.now()));
	await waitUntil(() => Boolean(savedConversation(source().conversations) || !young()), 5000);
	if (needed) requireConversation(project, source());
}

async function createHandoff(project: Project, fork: Fork): Promise<Handoff> {
	const source = await lookUpSession(project, fork.source);
	const goal = await ownWords(fork.goal, 'the goal is');
	const notes = await ownWords(fork.notes, 'the notes are');
	checkFlags(fork.args ?? []);
	const file = fork.from === undefined ? undefined : readableDocument(fork.from);
	// A draft can do with git alone.
	if (!file) await awaitConversation(project, source, !fork.noModel);
	await readyHost(project.root);
	const named = taskOf(fork, goal, file, source);
	if (fork.withChanges && fork.worktree === undefined)
		throw usageError('changes can be taken along only to a worktree', 'name its branch too');
	const agent = chosenAgent(fork.agent);
	// What can refuse the fork is asked before a worktree is made for it.
	if (fork.name !== undefined) chosenName(readJournal(project), fork.name);
	if (!file) joinTask(readJournal(project), named);
	const worktree =
		fork.worktree === undefined ? undefined : await ensureWorktree(source.cwd, fork.worktree, fork.withChanges);
	const handoff = newId();
	await changeJournal(project, journal => {
		const name = fork.name === undefined ? undefined : chosenName(journal, fork.name);
		const inWorktree = {cwd: worktree?.path, madeBranch: worktree?.madeBranch ? fork.worktree : undefined};
		const plan = {name, args: fork.args, agent, stopsRun: fork.stopSource ? source.run?.id : undefined, ...inWorktree};
		const task = file ? named : joinTask(journal, named);
		const path = file ?? newDocumentPath(project, journal, named.task);
		const place = {path, cwd: source.cwd, branch: readBranch(source.cwd)};
		record(project, {
			type: 'handoff.created',
			handoff,
			...task,
			...place,
			stored: !file,
			source: source.id,
			goal,
			notes,
			plan,
		});
	});
	return findHandoff(readJournal(project), handoff);
}

/**
 * Records a handoff from a session, and sets its document on the way. `next` is the step that is left to the caller,
 * since it may need the terminal; with none, the scribe's process sees the fork through, or it is to be kept.
 */
export async function startFork(project: Project, fork: Fork): Promise<{handoff: Handoff; next?: 'edit' | 'open'}> {
	const {edit, open, noModel} = fork;
	if (noModel && fork.from !== undefined)
		throw usageError(
			'a draft and a file both say where the document comes from',
			'give one of `--no-model` and `--from`',
		);
	if (edit) editorCommand();
	const handoff = await createHandoff(project, fork);
	const byScribe = handoff.stored && !noModel;
	if (handoff.stored)
		await (byScribe ? startScribe(project, handoff.id, open && !edit) : draftDocument(project, handoff.id));
	return {handoff, next: edit ? 'edit' : open && !byScribe ? 'open' : undefined};
}
