import {checkFlags} from '../claude/flags.js';
import {savedConversation} from '../claude/transcript-files.js';
import {ForklineError, usageError} from '../errors.js';
import {newDocumentPath} from '../handoffs/folder.js';
import type {Handoff} from '../handoffs/handoff.js';
import {chosenName} from '../sessions/names.js';
import type {Session} from '../sessions/session.js';
import {branchAt} from '../store/checkout.js';
import {newId} from '../store/ids.js';
import type {Project} from '../store/project.js';
import {until} from '../store/wait.js';
import {characterCount} from '../text/printable.js';
import {shortSlug, slug} from '../text/slug.js';
import {isWithin} from '../text/time.js';
import {findHandoff, findSession} from '../tracker/find.js';
import {changeJournal, readJournal, record} from '../tracker/journal.js';
import {readyHost} from './launch.js';
import {lookUpSession} from './look-up.js';
import {readableDocument, taskOfFile} from './open.js';
import {transcriptGone} from './sessions.js';

export type Fork = {
	source: string;
	goal?: string;
	task?: string;
	name?: string;
	args?: string[];
	/** A document that exists already, to be pointed at where it lies. */
	from?: string;
	stopSource?: boolean;
};

const longestGoal = 4000;

export function taskSlug(name: string): string {
	const task = slug(name);
	if (task === '') throw usageError(`the task name "${name}" has no letter or digit`, 'name it like `add-refunds`');
	return task;
}

/** The conversation that a document can be written from. */
export function conversationOf(project: Project, source: Session) {
	const conversation = savedConversation(source.conversations);
	if (conversation) return conversation;
	if (source.prompted && !source.run) throw transcriptGone(readJournal(project), source);
	throw new ForklineError(
		'no-conversation',
		`"${source.name}" has no conversation to hand off yet`,
		'give it a prompt first, or fork it with `--from FILE`',
	);
}

/** Claude writes its transcript a moment after the first prompt. */
async function awaitConversation(project: Project, {id}: Session): Promise<void> {
	const source = () => findSession(readJournal(project), id);
	const young = () => source().run && (source().prompted || isWithin(3000, source().changedAt, Date.now()));
	await until(() => Boolean(savedConversation(source().conversations) || !young()), 5000);
	conversationOf(project, source());
}

/** Records a handoff from a session. Its document, unless it is a file that exists, is still to be written. */
export async function createHandoff(project: Project, fork: Fork): Promise<Handoff> {
	const source = await lookUpSession(project, fork.source);
	const goal = fork.goal?.trim() || undefined;
	if (goal && characterCount(goal) > longestGoal) {
		throw usageError('the goal is over 4,000 characters', 'shorten it, and add the rest to the document with `--edit`');
	}
	checkFlags(fork.args ?? []);
	const file = fork.from === undefined ? undefined : readableDocument(fork.from);
	if (!file) await awaitConversation(project, source);
	await readyHost(project.root);
	const fallback = file ? taskOfFile(file) : slug(branchAt(source.cwd) ?? source.name);
	const task = fork.task === undefined ? shortSlug(goal ?? '') || fallback || 'handoff' : taskSlug(fork.task);
	const handoff = newId();
	await changeJournal(project, journal => {
		const name = fork.name === undefined ? undefined : chosenName(journal, fork.name);
		const plan = {name, args: fork.args, stopsRun: fork.stopSource ? source.run?.id : undefined};
		const path = file ?? newDocumentPath(project, journal, task);
		record(project, {
			type: 'handoff.created',
			handoff,
			task,
			path,
			cwd: source.cwd,
			stored: !file,
			source: source.id,
			goal,
			plan,
		});
	});
	return findHandoff(readJournal(project), handoff);
}
