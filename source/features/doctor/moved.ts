import {appendFileSync, cpSync, realpathSync, renameSync, symlinkSync} from 'node:fs';
import {join, relative} from 'node:path';
import {readJournal, record} from '../../model/journal.js';
import {type Project, readMarker, writeMarker} from '../../store/project.js';
import {attempt, readText, remove, tryStat} from '../../system/files.js';
import {allProjects} from '../../tracker/projects.js';

/** A rename keeps the folder's inode, which a new folder may also get by chance, though not with its time of birth. */
function isSameFolder(old: Project, root: string): boolean {
	const [marker, stat] = [readMarker(old.store), tryStat(root)];
	if (marker?.inode === stat?.ino && marker?.born === stat?.birthtimeMs) return true;
	// After a move to another disk, its documents are what is left to know it by.
	const stored = Object.values(readJournal(old).handoffs).filter(handoff => handoff.stored);
	return stored.some(({path}) => tryStat(join(root, relative(old.root, path))));
}

/** The store that this project had under another path, if it seems to have moved. */
export const movedFrom = (project: Project) =>
	allProjects().find(old => old.root !== project.root && !tryStat(old.root) && isSameFolder(old, project.root));

/** The old store stays where it is, since live sessions know it by that name, and the new name becomes a link to it. */
export function followMove(project: Project, old: Project, backup: string): void {
	if (attempt(() => realpathSync(project.store)) !== realpathSync(old.store)) {
		const aside = join(backup, 'since-the-move');
		if (tryStat(project.store)) renameSync(project.store, aside);
		else remove(project.store);
		symlinkSync(old.store, project.store);
		for (const log of ['journal.jsonl', 'messages.jsonl', 'trust.jsonl'])
			appendFileSync(join(old.store, log), `\n${readText(join(aside, log)) ?? ''}`, {mode: 0o600});
		for (const folder of ['generations', 'work', 'live', 'inbox', 'drafts']) {
			if (tryStat(join(aside, folder)))
				cpSync(join(aside, folder), join(old.store, folder), {recursive: true, force: false});
		}
	}
	record(project, {type: 'project.moved', from: old.root, to: project.root});
	writeMarker(project);
}
