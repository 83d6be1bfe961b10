import {dirname, join, resolve} from 'node:path';
import {readSidecar} from '../../documents/sidecar.js';
import {ForklineError} from '../../errors.js';
import {findTopFolder, readBranch} from '../../git/checkout.js';
import {findHandoff, keptHandoffs} from '../../model/find.js';
import {handoffsFolder, refuseLinks} from '../../model/handoffs/folder.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {currentHandoffs} from '../../model/handoffs/tasks.js';
import {readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {listFolder, tryStat} from '../../system/files.js';
import {slug} from '../../text/slug.js';
import {namesFile, taskOfFile} from './document-file.js';

/** A document that a `handoff` command is about. One from outside, or one that came with a clone, has no handoff. */
export type DocumentRef = {path: string; task: string; branch?: string; at: number; handoff?: Handoff};

export const handoffDocument = (handoff: Handoff): DocumentRef => ({
	...handoff,
	at: handoff.writtenAt ?? handoff.createdAt,
	handoff,
});

function subjectOfFile(path: string): DocumentRef {
	const {sidecar} = readSidecar(path);
	const task = slug(sidecar?.task ?? '') || taskOfFile(path).replace(/^\d{4}-\d\d-\d\d-/, '');
	return {path, task, branch: sidecar?.repository?.branch ?? undefined, at: tryStat(path)?.mtimeMs ?? 0};
}

/** The newest document of each task that is not archived, oldest first. */
function currentSubjects(project: Project): DocumentRef[] {
	const journal = readJournal(project);
	const known = new Set(Object.values(journal.handoffs).map(({path}) => dirname(path)));
	const folders = listFolder(handoffsFolder(project)).map(name => join(handoffsFolder(project), name));
	const unknown = folders
		.filter(folder => !known.has(folder))
		.map(folder => join(folder, 'HANDOFF.md'))
		.filter(tryStat);
	const written = currentHandoffs(journal).filter(
		({stored, generation, path}) => !stored || generation || tryStat(path),
	);
	const all = [...unknown.map(subjectOfFile).sort((one, other) => one.at - other.at), ...written.map(handoffDocument)];
	return [...new Map(all.map(subject => [subject.task, subject])).values()].sort((one, other) => one.at - other.at);
}

function namedSubject(project: Project, query: string, cwd: string): DocumentRef {
	const journal = readJournal(project);
	if (!namesFile(journal, query, cwd))
		return currentSubjects(project).find(({task}) => task === query) ?? handoffDocument(findHandoff(journal, query));
	const path = resolve(cwd, query);
	const handoff = keptHandoffs(journal).findLast(each => each.path === path);
	return handoff ? handoffDocument(handoff) : subjectOfFile(path);
}

export type DocumentQuery = {cwd: string; query?: string; task?: string};

function fittingSubjects(project: Project, {cwd, query, task}: DocumentQuery): DocumentRef[] {
	if (query !== undefined) return [namedSubject(project, query, cwd)];
	const all = currentSubjects(project);
	if (task !== undefined) return all.filter(subject => subject.task === slug(task));
	const onBranch = all.filter(subject => subject.branch === readBranch(cwd));
	return onBranch.length > 0 ? onBranch : all.slice(-1);
}

/** What is named; else the task's; else those of this branch; else the newest. */
export function findDocuments(project: Project, wanted: DocumentQuery): DocumentRef[] {
	const subjects = fittingSubjects(project, wanted);
	for (const {path} of subjects) if (path.startsWith(`${handoffsFolder(project)}/`)) refuseLinks(project, path);
	return subjects;
}

export function fallbackDocument(cwd: string): DocumentRef | undefined {
	const {fallbackFile} = readSettings();
	const path = resolve(findTopFolder(cwd), fallbackFile);
	return fallbackFile !== '' && tryStat(path)?.isFile() ? subjectOfFile(path) : undefined;
}

export const noHandoff = ({task}: DocumentQuery) =>
	new ForklineError(
		'not-found',
		task === undefined ? 'this project has no handoff' : `there is no handoff for the task "${task}"`,
		'write one with `forkline fork` or `forkline handoff write`',
	);

export function findDocument(project: Project, wanted: DocumentQuery): DocumentRef {
	const [subject, ...others] = findDocuments(project, wanted);
	if (!subject) throw noHandoff(wanted);
	if (others.length === 0) return subject;
	throw new ForklineError(
		'ambiguous',
		`several tasks fit: ${[subject, ...others].map(({task}) => task).join(', ')}`,
		'name one with `--task`',
	);
}
