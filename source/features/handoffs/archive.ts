import {dirname} from 'node:path';
import {removeStoredFiles} from '../../documents/generations.js';
import {ForklineError} from '../../errors.js';
import {findHandoff, keptHandoffs, readHandoff} from '../../model/find.js';
import {refuseLinks} from '../../model/handoffs/folder.js';
import {currentState, type Handoff} from '../../model/handoffs/handoff.js';
import {removeTransfer} from '../../model/handoffs/transfer.js';
import {changeJournal, type Journal, readJournal, record} from '../../model/journal.js';
import {listLineEnds} from '../../model/line-of-work.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {findDraft} from '../sessions/draft.js';
import {stopSession} from '../sessions/stop.js';
import {endFork, listStartingReceivers} from './end-fork.js';
import {keepAnyEdits} from './store.js';

export async function setArchived(project: Project, ids: readonly string[], archived: boolean): Promise<Handoff[]> {
	await keepAnyEdits(
		project,
		ids.map(id => readHandoff(project, id)),
	);
	const starting = await changeJournal(project, async journal => {
		const receivers: Session[] = [];
		for (const id of archived ? ids : [])
			receivers.push(...(await endFork(project, journal, findHandoff(journal, id))));
		record(project, ...ids.map(handoff => ({type: 'handoff.archived', handoff, archived}) as const));
		return receivers;
	});
	for (const receiver of starting) {
		// With no hooks it reports no prompt, and may well be at work.
		const isUnhooked = receiver.run?.bound && !receiver.run.hooked;
		if (!isUnhooked && !(await findDraft(project, receiver))) await stopSession(project, receiver.id);
	}
	return ids.map(id => readHandoff(project, id));
}

/** Archiving ends a fork that is on its way. It never moves or deletes the document. */
export function archiveHandoff(project: Project, query: string, force = false): Promise<Handoff[]> {
	const handoff = readHandoff(project, query);
	const state = currentState(handoff);
	if (state !== 'consumed' && !force && handoff.archivedAt === undefined) {
		throw new ForklineError(
			'not-consumed',
			`"${handoff.task}" is ${state}, not consumed`,
			`to archive it all the same, run \`forkline archive --force ${handoff.id}\``,
		);
	}
	return setArchived(project, [handoff.id], true);
}

export function archiveConsumed(project: Project): Promise<Handoff[]> {
	const consumed = keptHandoffs(readJournal(project)).filter(
		handoff => handoff.archivedAt === undefined && currentState(handoff) === 'consumed',
	);
	return setArchived(
		project,
		consumed.map(({id}) => id),
		true,
	);
}

export function unarchiveHandoff(project: Project, query: string): Promise<Handoff[]> {
	const journal = readJournal(project);
	const archived = keptHandoffs(journal).filter(handoff => handoff.archivedAt !== undefined);
	// A task's name may also be that of a newer handoff.
	const named = archived.findLast(handoff => handoff.task === query) ?? findHandoff(journal, query);
	return setArchived(project, [named.id], false);
}

/** Archived handoffs whose documents Forkline stored, unless one that is not archived, or is being opened, points at the same file. */
export function prunable(journal: Journal): Handoff[] {
	const handoffs = keptHandoffs(journal);
	const isNeeded = (handoff: Handoff) =>
		handoff.archivedAt === undefined || listStartingReceivers(journal, handoff).length > 0;
	const needed = new Set(handoffs.filter(isNeeded).map(({path}) => dirname(path)));
	return handoffs.filter(({stored, path}) => stored && !needed.has(dirname(path)));
}

/** The lines of work that would lose history with these handoffs, by the names of their newest sessions. */
export function nameAffectedLines(journal: Journal, handoffs: readonly Handoff[]): string[] {
	return listLineEnds(journal, handoffs).map(({name}) => name);
}

/** Deletes those of the listed handoffs that are still prunable. */
export async function prune(project: Project, listed: readonly string[]): Promise<Handoff[]> {
	return changeJournal(project, journal => {
		const chosen = prunable(journal).filter(({id}) => listed.includes(id));
		for (const {path} of chosen) refuseLinks(project, dirname(path));
		for (const handoff of chosen) {
			removeStoredFiles(project, handoff);
			removeTransfer(project, handoff.id);
			record(project, {type: 'handoff.pruned', handoff: handoff.id});
		}
		const {handoffs} = readJournal(project);
		return chosen.flatMap(({id}) => handoffs[id] ?? []);
	});
}
