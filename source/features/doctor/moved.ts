import {appendFileSync, realpathSync, renameSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {listMovedWorktrees, repairWorktrees} from '../../git/worktrees.js';
import {record} from '../../model/journal.js';
import {mergeMachines} from '../../store/machines.js';
import {type Project, writeMarker} from '../../store/project.js';
import {attempt, listFolder, readText, remove, tryStat} from '../../system/files.js';

export {movedFrom} from './misplaced.js';

/** These are of one store alone, or are made anew. */
const isLeftBehind = (name: string) =>
	/^(locks|joining|landing|search|project\.json|machines\.json)$|\.snapshot$/.test(name);

/** A file is moved and not copied, since a live session may be watching it. */
function mergeEntry(from: string, into: string): void {
	const isLog = from.endsWith('.jsonl') && !from.includes('/generations/');
	if (isLog) {
		const lines = readText(from) ?? '';
		if (!readText(into)?.includes(lines)) appendFileSync(into, `\n${lines}`, {mode: 0o600, flush: true});
	} else if (!tryStat(into)) {
		renameSync(from, into);
	} else {
		for (const name of listFolder(from)) mergeEntry(join(from, name), join(into, name));
	}
}

/** Adds what one store holds to another, and overwrites nothing. It is safe to repeat. */
export function mergeStore(from: string, into: string): void {
	for (const name of listFolder(from).filter(each => !isLeftBehind(each)))
		mergeEntry(join(from, name), join(into, name));
	mergeMachines(from, into);
}

/** The old store stays where it is, since live sessions know it by that name, and the new name becomes a link to it. */
export async function followMove(project: Project, old: Project, backup: string): Promise<void> {
	const isLinked = attempt(() => realpathSync(project.store)) === realpathSync(old.store);
	if (!isLinked) {
		const aside = join(backup, 'since-the-move');
		if (tryStat(project.store)) renameSync(project.store, aside);
		else remove(project.store);
		symlinkSync(old.store, project.store);
		mergeStore(aside, old.store);
	}
	const worktrees = listMovedWorktrees(project.root, old.root);
	const moves = [{from: old.root, to: project.root}, ...worktrees];
	record(project, ...moves.map(move => ({type: 'project.moved' as const, ...move})));
	writeMarker(project);
	await repairWorktrees(
		project.root,
		worktrees.map(({to}) => to),
	);
}
