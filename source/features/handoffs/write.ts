import {basename} from 'node:path';
import {findSavedConversation} from '../../agents/registry.js';
import {type Composition, compose} from '../../documents/write/compose.js';
import {type Evidence, recordedEvidence} from '../../documents/write/evidence.js';
import {copyPath} from '../../documents/write/generations.js';
import {ForklineError} from '../../errors.js';
import {findCheckout, readBranch} from '../../git/checkout.js';
import {findHandoff} from '../../model/find.js';
import {newDocumentPath} from '../../model/handoffs/folder.js';
import {firstLineDelivered, type Handoff} from '../../model/handoffs/handoff.js';
import {
	currentHandoffs,
	joinTask,
	lastGeneration,
	latestOfTask,
	namedTask,
	type TaskName,
	taskSlug,
	tasksOnBranch,
} from '../../model/handoffs/tasks.js';
import {changeJournal, type Journal, readJournal, record} from '../../model/journal.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {newId} from '../../system/ids.js';
import {isAlive} from '../../system/process.js';
import {slug, unusedName} from '../../text/slug.js';
import {findLineTask, openHolder} from '../../tracker/notes.js';
import {readWorkState} from '../work/for-handoff.js';
import {storeGeneration} from './store-generation.js';

export type Writing = {
	cwd: string;
	text: string;
	notes?: string;
	task?: string;
	/** The session that is writing, if one is. */
	source?: Session;
	transcript?: string;
	evidence?: Evidence[];
	replace?: boolean;
	baseGeneration?: number;
};

/** A session's own task. A new line of work takes a name that no other has, so none overwrites another. */
function taskOfSession(journal: Journal, session: Session): TaskName {
	const taken = new Set(Object.values(journal.handoffs).map(({task}) => task));
	const branch = slug(readBranch(session.cwd) ?? '');
	const fresh =
		branch && !taken.has(branch) ? branch : unusedName(slug(session.name) || 'handoff', name => taken.has(name));
	return {task: findLineTask(journal, session) ?? fresh};
}

function taskOf(project: Project, journal: Journal, {task, cwd, source}: Writing): TaskName {
	if (task !== undefined) return namedTask(task);
	if (source) return taskOfSession(journal, source);
	const branch = readBranch(cwd);
	const tasks = tasksOnBranch(journal, branch);
	const needsTask = (cause: string) => new ForklineError('needs-task', cause, 'name the task with `--task`');
	if (!branch && findCheckout(cwd)) throw needsTask('HEAD is detached, so there is no branch to name the task after');
	if (tasks.length > 1) throw needsTask(`this ${branch ? 'branch' : 'folder'} has several tasks: ${tasks.join(', ')}`);
	return branch ? {task: taskSlug(branch), title: branch} : {task: slug(basename(project.root)) || 'handoff'};
}

/** A document may be replaced only while no receiver has been pointed at it, and no scribe is at work on it. */
const isReplaceable = (handoff: Handoff) =>
	handoff.archivedAt === undefined &&
	handoff.receivers.length === 0 &&
	!firstLineDelivered(handoff) &&
	!(handoff.worker && isAlive(handoff.worker.process));

type Target = Pick<Writing, 'cwd' | 'source' | 'replace' | 'baseGeneration'>;

/** Stores the next generation of a task: in its handoff if that is still replaceable, else in a new one. Needs the lock. */
export async function storeForTask(
	project: Project,
	name: TaskName,
	{cwd, source, replace, baseGeneration}: Target,
	composition: Composition,
) {
	const journal = readJournal(project);
	const latest = latestOfTask(journal, name.task);
	const current = lastGeneration(journal, latest);
	if (baseGeneration !== undefined && baseGeneration !== current) {
		throw new ForklineError(
			'lost-update',
			`"${name.task}" is at generation ${current}, not ${baseGeneration}`,
			`read it with \`forkline handoff show ${name.task}\`, merge your changes, and write again`,
		);
	}
	const joined = replace ? name : joinTask(journal, name);
	const replaced = replace ? currentHandoffs(journal).filter(({task}) => task === name.task) : [];
	// What one session saves never takes the place of another's.
	const isOwn = !source || (latest?.note && openHolder(journal, latest.source)?.id === source.id);
	const id = latest && !replace && isOwn && isReplaceable(latest) ? latest.id : newId();
	if (id !== latest?.id) {
		const path = newDocumentPath(project, journal, name.task);
		record(project, {
			type: 'handoff.created',
			handoff: id,
			...joined,
			path,
			cwd,
			branch: readBranch(cwd),
			stored: true,
			source: source?.id,
			note: true,
			plan: {},
		});
	}
	const generation = await storeGeneration(project, findHandoff(readJournal(project), id), composition);
	record(project, ...replaced.map(old => ({type: 'handoff.archived', handoff: old.id, archived: true}) as const));
	return {handoff: findHandoff(readJournal(project), id), generation, sidecar: composition.sidecar};
}

export async function writeHandoff(project: Project, writing: Writing) {
	// The name is made again under the lock, since another writer may have got in between.
	const nameOf = (journal: Journal) => taskOf(project, journal, writing);
	const {cwd, text, source} = writing;
	if (text.trim() === '')
		throw new ForklineError('bad-document', 'the document is empty', 'give its text, `--file FILE`, or pipe it in');
	const latest = latestOfTask(readJournal(project), nameOf(readJournal(project)).task);
	// The checks of the generation before still count, so that refreshing a handoff does not downgrade them.
	const earlier =
		latest?.generation && !writing.replace ? recordedEvidence(copyPath(project, latest, latest.generation)) : [];
	const composition = await compose({
		root: project.root,
		cwd,
		...(await readWorkState(project, cwd)),
		author: 'given',
		text,
		notes: [writing.notes],
		transcript: writing.transcript ?? (await findSavedConversation(source))?.transcript.path,
		evidence: [...earlier, ...(writing.evidence ?? [])],
	});
	return changeJournal(project, journal => storeForTask(project, nameOf(journal), writing, composition));
}
