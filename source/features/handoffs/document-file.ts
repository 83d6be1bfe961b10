// A document that is named by its path, and that Forkline did not write.

import {accessSync, constants, realpathSync} from 'node:fs';
import {basename, dirname, extname, resolve} from 'node:path';
import {largestDocument, tooLarge} from '../../documents/parse/read.js';
import {ForklineError} from '../../errors.js';
import {findHandoff, keptHandoffs} from '../../model/find.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {changeJournal, type Journal, readJournal, record} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {attempt, tryStat} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {slug} from '../../text/slug.js';

/** The real path of a file that a receiver could read. The file is not opened. */
export function readableDocument(file: string): string {
	const path = attempt(() => realpathSync(file)) ?? resolve(file);
	const stat = tryStat(path);
	const refuse = (cause: string, hint: string) => new ForklineError('bad-document', `${path} ${cause}`, hint);
	if (!stat) throw refuse('does not exist', 'check the path');
	if (!stat.isFile()) throw refuse('is not a regular file', 'name the document itself');
	if (stat.size > largestDocument) throw tooLarge(path);
	if (stat.size === 0) throw refuse('is empty', 'write the handoff in it first');
	if (!attempt(() => accessSync(path, constants.R_OK) ?? true))
		throw refuse('cannot be read', 'check its owner and mode');
	return path;
}

export function taskOfFile(path: string): string {
	const name = basename(path, extname(path));
	return slug(name.toLowerCase() === 'handoff' ? basename(dirname(path)) : name) || 'handoff';
}

/** No id or task has a slash or a dot in it. */
export const namesFile = (journal: Journal, query: string, cwd: string) =>
	!Object.hasOwn(journal.handoffs, query) && (/[/.]/.test(query) || tryStat(resolve(cwd, query))?.isFile() === true);

/** The handoff that `query` names; or, for a file, the one that points at it, made if need be. */
export function handoffToOpen(project: Project, query: string, cwd: string): Promise<Handoff> {
	return changeJournal(project, journal => {
		if (!namesFile(journal, query, cwd)) return findHandoff(journal, query);
		const path = readableDocument(resolve(cwd, query));
		const known = keptHandoffs(journal).findLast(handoff => handoff.path === path && handoff.archivedAt === undefined);
		if (known) return known;
		const handoff = newId();
		record(project, {type: 'handoff.created', handoff, task: taskOfFile(path), path, cwd, stored: false, plan: {}});
		return findHandoff(readJournal(project), handoff);
	});
}
