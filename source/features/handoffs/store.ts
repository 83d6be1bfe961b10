// Stores a document as a handoff's next generation, and keeps the edits that were made to it by hand.

import {copyPath, dropOldAttachments, dropOldCopies, placeCopy, saveCopy} from '../../documents/generations.js';
import {readDocument} from '../../documents/parse/read.js';
import {redact} from '../../documents/secrets/redact.js';
import type {Composition} from '../../documents/write/compose.js';
import {errorCode, explain, ForklineError} from '../../errors.js';
import {readBranch} from '../../git/checkout.js';
import {hint, step} from '../../hints.js';
import {readHandoff} from '../../model/find.js';
import {newDocumentPath, refuseLinks} from '../../model/handoffs/folder.js';
import {documentExists, firstLineDelivered, type Handoff} from '../../model/handoffs/handoff.js';
import {
	currentHandoffs,
	joinTask,
	lastGeneration,
	latestOfTask,
	listLineage,
	type TaskName,
} from '../../model/handoffs/tasks.js';
import {changeJournal, type Journal, readJournal, record} from '../../model/journal.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {readText, tryStat, writeWhole} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {isAlive} from '../../system/process.js';
import {openHolder} from '../../tracker/notes.js';

function isEdited(project: Project, handoff: Handoff): boolean {
	if (!handoff.generation || handoff.pruned || !documentExists(handoff)) return false;
	const copy = copyPath(project, handoff, handoff.generation);
	return tryStat(handoff.path)?.size !== tryStat(copy)?.size || readText(handoff.path) !== readText(copy);
}

/** Takes edits made by hand into the store's copy, so that neither a new generation nor `git clean` loses them. */
export async function keepEdits(project: Project, handoff: Handoff): Promise<void> {
	if (!handoff.generation || !isEdited(project, handoff)) return;
	refuseLinks(project, handoff.path);
	const text = await redact(readDocument(handoff.path));
	writeWhole(copyPath(project, handoff, handoff.generation), text, {durable: true});
}

/** The same, whenever a handoff is used or put away. A file that is no longer a document leaves the copy as it is. */
export async function keepAnyEdits(project: Project, handoffs: readonly Handoff[]): Promise<void> {
	for (const {id} of handoffs.filter(handoff => isEdited(project, handoff))) {
		try {
			await changeJournal(project, ({handoffs: latest}) => latest[id] && keepEdits(project, latest[id]));
		} catch (error) {
			if (errorCode(error) !== 'bad-document' && errorCode(error) !== 'symlink') throw error;
		}
	}
}

/** Makes a composition the handoff's next generation. The folder `attachments` holds what goes beside it. Call it under the journal's lock. */
export async function storeGeneration(
	project: Project,
	handoff: Handoff,
	composition: Composition,
	attachments: string,
): Promise<number> {
	const generation = lastGeneration(readJournal(project), handoff) + 1;
	const copy = copyPath(project, handoff, generation);
	const {v, ...rest} = composition.sidecar;
	await keepEdits(project, handoff);
	saveCopy(copy, {...composition, sidecar: {v, task: handoff.task, generation, ...rest}}, attachments);
	const written = {type: 'handoff.written', handoff: handoff.id, generation} as const;
	try {
		placeCopy(project, copy, handoff);
	} catch (error) {
		// An earlier generation still stands. A first one must not be lost to the project's disk.
		if (documentExists(handoff)) throw error;
		record(project, written);
		const {code, message, advice} = explain(error);
		throw new ForklineError(
			code,
			`the document is in Forkline's store, but not in the project: ${message}`,
			hint`${advice}; the step that is left is ${step('handoff restore')}`,
		);
	}
	record(project, written);
	dropOldAttachments(project, copy, handoff);
	dropOldCopies(project, listLineage(readJournal(project), handoff), generation);
	return generation;
}

export type StoreOptions = {
	cwd: string;
	/** The session that is writing, if one is. */
	source?: Session;
	/** An agent is writing, so neither its text nor its notes are the user's. */
	byAgent?: boolean;
	/** Archive the task's handoffs, and start anew. */
	replace?: boolean;
	/** Refuse unless the task is at this generation. */
	baseGeneration?: number;
};

/** A document may be replaced only while no receiver has been pointed at it, and no scribe is at work on it. */
const isReplaceable = (handoff: Handoff) =>
	handoff.archivedAt === undefined &&
	handoff.receivers.length === 0 &&
	!firstLineDelivered(handoff) &&
	!(handoff.worker && isAlive(handoff.worker.process));

/** What one session saves never takes the place of another's. */
function mayWriteOver(journal: Journal, handoff: Handoff, writer: Session | undefined): boolean {
	if (!writer) return true;
	return Boolean(handoff.note) && openHolder(journal, handoff.source)?.id === writer.id;
}

function refuseLostUpdate(task: string, current: number, base: number | undefined): void {
	if (base === undefined || base === current) return;
	throw new ForklineError(
		'lost-update',
		`"${task}" is at generation ${current}, not ${base}`,
		hint`read it with ${step('handoff show', {handoff: task})}, merge your changes, and write again`,
	);
}

function createHandoff(project: Project, name: TaskName, {cwd, source, byAgent}: StoreOptions): Handoff {
	const id = newId();
	record(project, {
		type: 'handoff.created',
		handoff: id,
		...name,
		path: newDocumentPath(project, readJournal(project), name.task),
		cwd,
		branch: readBranch(cwd),
		stored: true,
		source: source?.id,
		note: true,
		byAgent: byAgent || undefined,
		plan: {},
	});
	return readHandoff(project, id);
}

/** Stores the next generation of a task: in its handoff if that is still replaceable, else in a new one. Needs the lock. */
export async function storeForTask(
	project: Project,
	name: TaskName,
	options: StoreOptions,
	composition: Composition,
	attachments: string,
) {
	const before = readJournal(project);
	const latest = latestOfTask(before, name.task);
	refuseLostUpdate(name.task, lastGeneration(before, latest), options.baseGeneration);
	// This also refuses a name that clashes with another task's.
	const joined = options.replace ? name : joinTask(before, name);
	const canReuse = latest && !options.replace && mayWriteOver(before, latest, options.source) && isReplaceable(latest);
	const handoff = canReuse ? latest : createHandoff(project, joined, options);
	const generation = await storeGeneration(project, handoff, composition, attachments);
	if (options.replace) {
		const replaced = currentHandoffs(before).filter(({task}) => task === name.task);
		record(project, ...replaced.map(old => ({type: 'handoff.archived', handoff: old.id, archived: true}) as const));
	}
	return {handoff: readHandoff(project, handoff.id), generation, sidecar: composition.sidecar};
}

export type Written = Awaited<ReturnType<typeof storeForTask>>;
