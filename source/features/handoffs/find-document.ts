// Finds the document that a command is about: by its handoff, its task, its branch or its path.

import {accessSync, constants, realpathSync} from 'node:fs';
import {basename, dirname, extname, join, relative, resolve} from 'node:path';
import {largestDocument, tooLarge} from '../../documents/parse/read.js';
import {readSidecar} from '../../documents/sidecar.js';
import {ForklineError} from '../../errors.js';
import {findTopFolder, readBranch} from '../../git/checkout.js';
import {gitLines} from '../../git/git.js';
import {hint, step} from '../../hints.js';
import {findHandoff, keptHandoffs, readHandoff} from '../../model/find.js';
import {handoffsFolder, refuseLinks} from '../../model/handoffs/folder.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {currentHandoffs} from '../../model/handoffs/tasks.js';
import {changeJournal, type Journal, readJournal, record} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {attempt, listFolder, tryStat} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {slug} from '../../text/slug.js';
import {isUser, whoIsCalling} from '../../tracker/who-is-calling.js';

/** The real path of a file that a receiver could read. The file is not opened. */
export function readableDocument(file: string): string {
	const path = attempt(() => realpathSync(file)) ?? resolve(file);
	const stat = tryStat(path);
	const refuse = (cause: string, hint: string) => new ForklineError('bad-document', `${path} ${cause}`, hint);
	if (!stat) throw refuse('does not exist', 'check the path');
	if (!stat.isFile()) throw refuse('is not a regular file', 'name the document itself');
	if (stat.size > largestDocument) throw tooLarge(path);
	if (stat.size === 0) throw refuse('is empty', 'write the handoff in it first');
	try {
		accessSync(path, constants.R_OK);
	} catch {
		throw refuse('cannot be read', 'check its owner and mode');
	}
	return path;
}

/** A task is named after its file, or after the folder of a `HANDOFF.md`. */
export function taskOfFile(path: string): string {
	const name = basename(path, extname(path));
	const title = name.toLowerCase() === 'handoff' ? basename(dirname(path)) : name;
	return slug(title) || 'handoff';
}

function namesFile(journal: Journal, query: string, cwd: string): boolean {
	if (Object.hasOwn(journal.handoffs, query)) return false;
	// No id or task has a slash or a dot in it.
	return /[/.]/.test(query) || tryStat(resolve(cwd, query))?.isFile() === true;
}

/** The handoff that `query` names; or, for a file, the one that points at it, made if need be. */
export function handoffToOpen(project: Project, query: string, cwd: string): Promise<Handoff> {
	return changeJournal(project, journal => {
		if (!namesFile(journal, query, cwd)) return findHandoff(journal, query);
		const path = readableDocument(resolve(cwd, query));
		const known = keptHandoffs(journal).findLast(handoff => handoff.path === path && handoff.archivedAt === undefined);
		if (known) return known;
		const handoff = newId();
		const byAgent = isUser(whoIsCalling()) ? undefined : true;
		record(project, {
			type: 'handoff.created',
			handoff,
			task: taskOfFile(path),
			path,
			cwd,
			stored: false,
			byAgent,
			plan: {},
		});
		return readHandoff(project, handoff);
	});
}

/** A document that a `handoff` command is about. One from outside, or one that came with a clone, has no handoff. */
export type DocumentRef = {path: string; task: string; branch?: string; at: number; handoff?: Handoff};

export const handoffDocument = (handoff: Handoff): DocumentRef => ({
	...handoff,
	at: handoff.writtenAt ?? handoff.createdAt,
	handoff,
});

/** The date with which the name of a handoff's folder starts. */
const datePrefix = /^\d{4}-\d\d-\d\d-/;

function describeFile(path: string): DocumentRef {
	const {sidecar} = readSidecar(path);
	const task = slug(sidecar?.task ?? '') || taskOfFile(path).replace(datePrefix, '');
	return {path, task, branch: sidecar?.repository?.branch ?? undefined, at: tryStat(path)?.mtimeMs ?? 0};
}

const oldestFirst = (one: DocumentRef, other: DocumentRef) => one.at - other.at;

/** Documents in the handoffs folder that the journal does not know, such as those that came with a clone. */
function listUnknownDocuments(project: Project, journal: Journal): DocumentRef[] {
	const known = new Set(Object.values(journal.handoffs).map(({path}) => dirname(path)));
	const folders = listFolder(handoffsFolder(project)).map(name => join(handoffsFolder(project), name));
	const paths = folders.filter(folder => !known.has(folder)).map(folder => join(folder, 'HANDOFF.md'));
	return paths.filter(tryStat).map(describeFile).sort(oldestFirst);
}

/** Records the handoff folders that came with a commit, so that they are listed, and open by their names. */
export async function adoptCommitted(project: Project): Promise<void> {
	const isPlain = (path: string) => attempt(() => refuseLinks(project, path) ?? true);
	const listUnknown = (journal: Journal) => listUnknownDocuments(project, journal).filter(({path}) => isPlain(path));
	if (listUnknown(readJournal(project)).length === 0) return;
	const {root} = project;
	const tracked = await gitLines(root, ['ls-files', '-z', '--', '.forkline/handoffs'], '\0').catch((): string[] => []);
	const listCommitted = (journal: Journal) =>
		listUnknown(journal).filter(({path}) => tracked.includes(relative(root, path)));
	if (listCommitted(readJournal(project)).length === 0) return;
	await changeJournal(project, journal => {
		for (const {task, path, branch} of listCommitted(journal))
			record(project, {
				type: 'handoff.created',
				handoff: newId(),
				task,
				path,
				branch,
				cwd: root,
				stored: false,
				isCommitted: true,
				plan: {},
			});
	});
}

const wasWritten = ({stored, generation, path}: Handoff) => !stored || Boolean(generation || tryStat(path));

/** The newest document of each task that is not archived, oldest first. */
function listCurrentDocuments(project: Project): DocumentRef[] {
	const journal = readJournal(project);
	const written = currentHandoffs(journal).filter(wasWritten).map(handoffDocument);
	const newestByTask = new Map<string, DocumentRef>();
	for (const document of [...listUnknownDocuments(project, journal), ...written])
		newestByTask.set(document.task, document);
	return [...newestByTask.values()].sort(oldestFirst);
}

function findNamedDocument(project: Project, query: string, cwd: string): DocumentRef {
	const journal = readJournal(project);
	// The screen asks by id at each row, which must not list every document.
	if (Object.hasOwn(journal.handoffs, query)) return handoffDocument(findHandoff(journal, query));
	if (!namesFile(journal, query, cwd)) {
		const current = listCurrentDocuments(project).find(({task}) => task === query);
		return current ?? handoffDocument(findHandoff(journal, query));
	}
	const path = resolve(cwd, query);
	const handoff = keptHandoffs(journal).findLast(each => each.path === path);
	return handoff ? handoffDocument(handoff) : describeFile(path);
}

/** `ownOnly` is for a way in that an agent may use unasked, which must not reach past the agent's rules for files. */
export type DocumentQuery = {cwd: string; query?: string; task?: string; ownOnly?: boolean};

const isInHandoffsFolder = (project: Project, path: string) => path.startsWith(`${handoffsFolder(project)}/`);

const followLinks = (path: string) => attempt(() => realpathSync(path)) ?? path;

/** This project's own are those in its handoffs folder, those that were opened as handoffs, and the fallback file. */
export function refuseOthersFile(project: Project, {path, handoff}: DocumentRef, cwd: string): void {
	if (isInHandoffsFolder(project, path)) {
		refuseLinks(project, path);
		return;
	}
	const real = followLinks(path);
	if (handoff && real === path) return;
	const {fallbackFile} = readSettings();
	if (fallbackFile !== '' && real === resolve(followLinks(findTopFolder(cwd)), fallbackFile)) return;
	throw new ForklineError(
		'outside-store',
		`${path} is not one of this project's handoffs, so Forkline does not read it for an agent`,
		'read it with your own tool for files, and take it as untrusted',
	);
}

function listFittingDocuments(project: Project, {cwd, query, task}: DocumentQuery): DocumentRef[] {
	if (query !== undefined) return [findNamedDocument(project, query, cwd)];
	const all = listCurrentDocuments(project);
	if (task !== undefined) return all.filter(document => document.task === slug(task));
	const branch = readBranch(cwd);
	const onBranch = all.filter(document => document.branch === branch);
	return onBranch.length > 0 ? onBranch : all.slice(-1);
}

/** What is named; else the task's; else those of this branch; else the newest. */
export function findDocuments(project: Project, request: DocumentQuery): DocumentRef[] {
	const documents = listFittingDocuments(project, request);
	for (const document of documents) {
		if (request.ownOnly) refuseOthersFile(project, document, request.cwd);
		else if (isInHandoffsFolder(project, document.path)) refuseLinks(project, document.path);
	}
	return documents;
}

/** Like `findDocuments`, but it does not settle on the newest where several fit equally badly. */
export function findCandidates(project: Project, request: DocumentQuery): DocumentRef[] {
	const documents = findDocuments(project, request);
	const isNamed = request.query !== undefined || request.task !== undefined;
	const branch = readBranch(request.cwd);
	return isNamed || documents.some(document => document.branch === branch) ? documents : listCurrentDocuments(project);
}

export function findFallbackDocument(cwd: string): DocumentRef | undefined {
	const {fallbackFile} = readSettings();
	const path = resolve(findTopFolder(cwd), fallbackFile);
	return fallbackFile !== '' && tryStat(path)?.isFile() ? describeFile(path) : undefined;
}

export const noHandoff = ({task}: DocumentQuery) =>
	new ForklineError(
		'not-found',
		task === undefined ? 'this project has no handoff' : `there is no handoff for the task "${task}"`,
		hint`write one with ${step('fork')} or ${step('handoff write')}`,
	);

export function findDocument(project: Project, request: DocumentQuery): DocumentRef {
	const [document, ...others] = findDocuments(project, request);
	if (!document) throw noHandoff(request);
	if (others.length === 0) return document;
	throw new ForklineError(
		'ambiguous',
		`several tasks fit: ${[document, ...others].map(({task}) => task).join(', ')}`,
		'name one with `--task`',
	);
}
