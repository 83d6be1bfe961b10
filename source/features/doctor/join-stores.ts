// Makes one project of a repository that has two stores.
import {cpSync, renameSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {isGitFolder} from '../../git/git-folder.js';
import {handoffsFolder, makeHandoffFolder} from '../../model/handoffs/folder.js';
import {record} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {listFolder, remove, tryStat} from '../../system/files.js';
import {unusedName} from '../../text/slug.js';
import {mergeStore} from './moved.js';

function moveDocuments(joined: Project, kept: Project): void {
	for (const name of listFolder(handoffsFolder(joined))) {
		const from = join(handoffsFolder(joined), name);
		const to = unusedName(join(handoffsFolder(kept), name), path => tryStat(path) !== undefined);
		makeHandoffFolder(kept, to);
		cpSync(from, to, {recursive: true, preserveTimestamps: true, verbatimSymlinks: true});
		record(kept, {type: 'project.moved', from, to});
		remove(from);
	}
}

/** The checkout's store is kept. The other's name becomes a link to it, since live sessions know it by that name. */
export function joinStores(one: Project, other: Project, backup: string): void {
	const kept = isGitFolder(one.root) ? other : one;
	const joined = kept === one ? other : one;
	const aside = join(backup, 'joined-store');
	renameSync(joined.store, aside);
	symlinkSync(kept.store, joined.store);
	mergeStore(aside, kept.store);
	moveDocuments(joined, kept);
}
