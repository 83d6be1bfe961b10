import {lstatSync} from 'node:fs';
import {dirname, isAbsolute, join, relative} from 'node:path';
import {ForklineError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import type {Project} from '../../store/project.js';
import {makeFolder, tryStat, writeWhole} from '../../system/files.js';
import {unusedName} from '../../text/slug.js';
import {localDate} from '../../text/time.js';
import type {Handoffs} from './handoff.js';

export const handoffsFolder = (project: Project) => join(project.root, '.forkline', 'handoffs');

export const conversationFileName = 'conversation.md';
export const wordsFileName = 'words.md';

/** The conversation that a document was written from lies beside it. */
export const conversationPath = (document: string) => join(dirname(document), conversationFileName);

/** So do all of the user's words on its line of work. */
export const wordsPath = (document: string) => join(dirname(document), wordsFileName);

/** A repository can ship a link here, to make Forkline write or delete somewhere else. */
export function refuseLinks(project: Project, path: string): void {
	const inside = relative(handoffsFolder(project), path);
	if (inside.startsWith('..') || isAbsolute(inside)) {
		throw new ForklineError(
			'outside-store',
			`${path} is not among this project's handoffs`,
			hint`run ${step('doctor')}`,
		);
	}
	for (let part = path; part !== project.root; part = dirname(part)) {
		if (!lstatSync(part, {throwIfNoEntry: false})?.isSymbolicLink()) continue;
		throw new ForklineError(
			'symlink',
			`${part} is a symbolic link, and Forkline does not follow links there`,
			'remove the link, then try again',
		);
	}
}

/** Makes a folder under `.forkline/`, which ignores itself so that the repository's own .gitignore is left alone. */
export function makeHandoffFolder(project: Project, folder: string): void {
	refuseLinks(project, folder);
	makeFolder(folder, 0o777);
	const ignore = join(project.root, '.forkline', '.gitignore');
	if (!tryStat(ignore)) writeWhole(ignore, '*\n');
}

/** A path for a new document, in a folder that no other handoff has. Call it under the journal's lock. */
export function newDocumentPath(project: Project, state: Handoffs, task: string): string {
	const taken = new Set(Object.values(state.handoffs).map(handoff => dirname(handoff.path)));
	const wanted = join(handoffsFolder(project), `${localDate(Date.now())}-${task}`);
	const folder = unusedName(wanted, path => taken.has(path) || tryStat(path) !== undefined);
	makeHandoffFolder(project, folder);
	return join(folder, 'HANDOFF.md');
}
