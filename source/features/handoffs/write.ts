import {basename} from 'node:path';
import {findSavedConversation} from '../../agents/registry.js';
import type {Transcript} from '../../agents/transcript.js';
import type {Evidence} from '../../documents/checks/evidence.js';
import {compose, listClaimedCommands} from '../../documents/write/compose.js';
import {projectTemplate} from '../../documents/write/template.js';
import {ForklineError} from '../../errors.js';
import {findCheckout, readBranch} from '../../git/checkout.js';
import {latestOfTask, namedTask, type TaskName, taskSlug, tasksOnBranch} from '../../model/handoffs/tasks.js';
import {changeJournal, type Journal, readJournal} from '../../model/journal.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {slug, unusedName} from '../../text/slug.js';
import {findLineTask} from '../../tracker/notes.js';
import {readWorkState} from '../work/for-handoff.js';
import {readSources, withStagingFolder} from './sources.js';
import {type StoreOptions, storeForTask, type Written} from './store.js';

export type Writing = StoreOptions & {
	text: string;
	notes?: string;
	task?: string;
	/** With none, the source's is read. */
	transcript?: Transcript;
	evidence?: Evidence[];
};

/** A new line of work takes a name that no other has, so none overwrites another. */
function nameNewTask(journal: Journal, session: Session): string {
	const taken = new Set(Object.values(journal.handoffs).map(({task}) => task));
	const branch = slug(readBranch(session.cwd) ?? '');
	if (branch && !taken.has(branch)) return branch;
	return unusedName(slug(session.name) || 'handoff', name => taken.has(name));
}

/** The task that was named; else the writing session's; else the branch's; else the folder's. */
function chooseTask(project: Project, journal: Journal, {task, cwd, source}: Writing): TaskName {
	if (task !== undefined) return namedTask(task);
	if (source) return {task: findLineTask(journal, source) ?? nameNewTask(journal, source)};
	const branch = readBranch(cwd);
	const tasks = tasksOnBranch(journal, branch);
	const needsTask = (cause: string) => new ForklineError('needs-task', cause, 'name the task with `--task`');
	if (!branch && findCheckout(cwd)) throw needsTask('HEAD is detached, so there is no branch to name the task after');
	if (tasks.length > 1) throw needsTask(`this ${branch ? 'branch' : 'folder'} has several tasks: ${tasks.join(', ')}`);
	return branch ? {task: taskSlug(branch), title: branch} : {task: slug(basename(project.root)) || 'handoff'};
}

const isOfSession = ({sessions}: Journal, {path}: Transcript) =>
	Object.values(sessions).some(({conversations}) => conversations.some(({transcript}) => transcript === path));

export async function writeHandoff(project: Project, writing: Writing): Promise<Written> {
	const {cwd, text, source} = writing;
	if (text.trim() === '')
		throw new ForklineError('bad-document', 'the document is empty', 'give its text, `--file FILE`, or pipe it in');
	const journal = readJournal(project);
	const {task} = chooseTask(project, journal, writing);
	const request = {
		session: source,
		transcript: writing.transcript ?? (await findSavedConversation(source))?.transcript,
		isUnverified: writing.byAgent && writing.transcript && !isOfSession(journal, writing.transcript),
		notes: {texts: [writing.notes], byAgent: writing.byAgent, at: Date.now()},
		earlierGeneration: writing.replace ? undefined : latestOfTask(journal, task),
		claimedCommands: listClaimedCommands(text),
	};
	return withStagingFolder(project, async folder => {
		const sources = await readSources(project, request, folder);
		const work = await readWorkState(project, {cwd});
		const composition = await compose({
			...work,
			root: project.root,
			place: {cwd},
			sources,
			author: 'given',
			text,
			template: projectTemplate(project),
			evidence: writing.evidence,
		});
		// The task is chosen again under the lock, since another writer may have got in between.
		return changeJournal(project, locked =>
			storeForTask(project, chooseTask(project, locked, writing), writing, composition, folder),
		);
	});
}
