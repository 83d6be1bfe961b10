// Where indexes lie, and when they go. No index may outlive its source.
import {dirname, join} from 'node:path';
import type {Project} from '../../../store/project.js';
import {attempt, listFolder, remove, tryStat} from '../../../system/files.js';
import {hour, isWithin} from '../../../text/time.js';

const indexSuffix = '.index';

export const indexFolder = (project: Project) => `${project.store}/search`;

/** The index of a session's transcript, or of a document that the store has no copy of. */
export const ownIndexPath = (project: Project, id: string) => `${indexFolder(project)}/${id}${indexSuffix}`;

/** The index of a file in the store's copy of a handoff lies beside that file, so that `prune` deletes both. */
export const besideIndexPath = (file: string) => file + indexSuffix;

/** Deletes the indexes of all but these sessions and handoffs, and what a writer that was killed has left. */
export function sweepIndexFolder(project: Project, ids: ReadonlySet<string>): void {
	for (const name of listFolder(indexFolder(project))) {
		const isWanted = ids.has(name.slice(0, name.indexOf('.')));
		if (isWanted && name.endsWith(indexSuffix)) continue;
		const path = join(indexFolder(project), name);
		const isBeingWritten = isWanted && isWithin(hour, Math.floor(tryStat(path)?.mtimeMs ?? 0), Date.now());
		if (!isBeingWritten) attempt(() => remove(path));
	}
}

export function removeIndexesBeside(copy: string): void {
	for (const folder of [dirname(copy), join(dirname(copy), 'earlier')]) {
		const names = listFolder(folder).filter(name => name.includes(indexSuffix));
		for (const name of names) attempt(() => remove(join(folder, name)));
	}
}
