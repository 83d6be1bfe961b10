import {appendFileSync, cpSync, realpathSync, renameSync, symlinkSync} from 'node:fs';
import {join, relative} from 'node:path';
import {readJournal, record} from '../../model/journal.js';
import {type Project, readMarker, writeMarker} from '../../store/project.js';
import {attempt, readText, remove, tryStat} from '../../system/files.js';
import {allProjects} from '../../tracker/projects.js';

/** A rename keeps the folder's inode, which a new folder may also get by chance, though not with its time of birth. */
function isSameFolder(old: Project, root: string): boolean {
	const marker = readMarker(old.store);
	const stat = tryStat(root);
	if (marker?.inode === stat?.ino && marker?.born === stat?.birthtimeMs) return true;
	// After a move to another disk, its documents are what is left to know it by.
	const stored = Object.values(readJournal(old).handoffs).filter(handoff => handoff.stored);
	return stored.some(({path}) => tryStat(join(root, relative(old.root, path))));
}

/** The store that this project had under another path, if it seems to have moved. */
export const movedFrom = (project: Project) =>
	allProjects().find(old => old.root !== project.root && !tryStat(old.root) && isSameFolder(old, project.root));

const logs = ['journal.jsonl', 'messages.jsonl', 'trust.jsonl'];
const folders = ['generations', 'work', 'live', 'inbox', 'drafts'];

/** Adds what one store holds to another, and overwrites nothing. */
function mergeStore(from: string, into: string): void {
	for (const log of logs) {
		const lines = readText(join(from, log)) ?? '';
		appendFileSync(join(into, log), `\n${lines}`, {mode: 0o600});
	}
	for (const folder of folders) {
		if (tryStat(join(from, folder))) cpSync(join(from, folder), join(into, folder), {recursive: true, force: false});
	}
}

/** The old store stays where it is, since live sessions know it by that name, and the new name becomes a link to it. */
export function followMove(project: Project, old: Project, backup: string): void {
	const isLinked = attempt(() => realpathSync(project.store)) === realpathSync(old.store);
	if (!isLinked) {
		const aside = join(backup, 'since-the-move');
		if (tryStat(project.store)) renameSync(project.store, aside);
		else remove(project.store);
		symlinkSync(old.store, project.store);
		mergeStore(aside, old.store);
	}
	record(project, {type: 'project.moved', from: old.root, to: project.root});
	writeMarker(project);
}
