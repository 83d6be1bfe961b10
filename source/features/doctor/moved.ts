import {appendFileSync, cpSync, realpathSync, renameSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {listMovedWorktrees, repairWorktrees} from '../../git/worktrees.js';
import {record} from '../../model/journal.js';
import {mergeMachines} from '../../store/machines.js';
import {type Project, writeMarker} from '../../store/project.js';
import {attempt, readText, remove, tryStat} from '../../system/files.js';

export {movedFrom} from './misplaced.js';

const logs = ['journal.jsonl', 'messages.jsonl', 'outbox.jsonl', 'trust.jsonl', 'answers.jsonl'];
const folders = ['generations', 'work', 'live', 'inbox', 'drafts', 'machines', 'trips', 'starts'];

/** Adds what one store holds to another, and overwrites nothing. */
export function mergeStore(from: string, into: string): void {
	for (const log of logs) {
		const lines = readText(join(from, log)) ?? '';
		appendFileSync(join(into, log), `\n${lines}`, {mode: 0o600});
	}
	for (const folder of folders) {
		if (tryStat(join(from, folder))) cpSync(join(from, folder), join(into, folder), {recursive: true, force: false});
	}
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
