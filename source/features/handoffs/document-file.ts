// A document that is named by its path, and that Forkline did not write.

import {accessSync, constants, realpathSync} from 'node:fs';
import {basename, dirname, extname, resolve} from 'node:path';
import {largestDocument, tooLarge} from '../../documents/parse/read.js';
import {ForklineError} from '../../errors.js';
import {findHandoff, keptHandoffs, readHandoff} from '../../model/find.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {changeJournal, type Journal, record} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {attempt, tryStat} from '../../system/files.js';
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

export function namesFile(journal: Journal, query: string, cwd: string): boolean {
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
