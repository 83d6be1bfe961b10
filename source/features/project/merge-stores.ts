// Makes one store of two: for a project that has moved, and for a repository that was filed twice.
import {appendFileSync, cpSync, realpathSync, renameSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {isGitFolder} from '../../git/checkout.js';
import {listMovedWorktrees, repairWorktrees} from '../../git/worktrees.js';
import {handoffsFolder, makeHandoffFolder} from '../../model/handoffs/folder.js';
import {record} from '../../model/journal.js';
import {mergeMachines} from '../../store/machines.js';
import {type Project, writeMarker} from '../../store/project.js';
import {attempt, listFolder, readText, remove, tryStat} from '../../system/files.js';
import {unusedName} from '../../text/slug.js';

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
