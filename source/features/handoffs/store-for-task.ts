import type {Composition} from '../../documents/write/compose.js';
import {ForklineError} from '../../errors.js';
import {readBranch} from '../../git/checkout.js';
import {readHandoff} from '../../model/find.js';
import {newDocumentPath} from '../../model/handoffs/folder.js';
import {firstLineDelivered, type Handoff} from '../../model/handoffs/handoff.js';
import {currentHandoffs, joinTask, lastGeneration, latestOfTask, type TaskName} from '../../model/handoffs/tasks.js';
import {type Journal, readJournal, record} from '../../model/journal.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {newId} from '../../system/ids.js';
import {isAlive} from '../../system/process.js';
import {openHolder} from '../../tracker/notes.js';
import {storeGeneration} from './store-generation.js';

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
		`read it with \`forkline handoff show ${task}\`, merge your changes, and write again`,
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
