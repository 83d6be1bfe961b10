// Finds where each session's conversation can be read.
import {findSavedConversation} from '../../agents/registry.js';
import {keptHandoffs} from '../../model/find.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import type {Journal} from '../../model/journal.js';
import type {LineStop} from '../../model/line.js';
import type {Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {ownIndexPath, removeIndexesBeside, sweepIndexFolder} from './index/places.js';
import type {Pace} from './pace.js';
import type {Source} from './source.js';
import {findStored, listCopies} from './stored.js';

/** `handoff` is the one that it was stored with, if the transcript is gone. */
export type Conversation = LineStop & {source: Source; handoff?: Handoff};

/** Sessions of which nothing is kept are left out. */
export async function findConversations(
	project: Project,
	journal: Journal,
	stops: readonly LineStop[],
	pace?: Pace,
): Promise<Conversation[]> {
	const found: Conversation[] = [];
	const gone: LineStop[] = [];
	for (const stop of stops) {
		await pace?.rest();
		const transcript = (await findSavedConversation(stop.session))?.transcript;
		const indexPath = ownIndexPath(project, stop.session.id);
		if (transcript) found.push({...stop, source: {kind: 'transcript', path: transcript.path, transcript, indexPath}});
		else gone.push(stop);
	}
	if (gone.length === 0) return found;

	const goneIds = gone.map(({session}) => session.id);
	const stored = await findStored(project, keptHandoffs(journal), goneIds, pace);
	for (const stop of gone) {
		const kept = stored.get(stop.session.id);
		if (kept) found.push({...stop, source: kept.source, handoff: kept.handoff});
	}
	return found;
}

/** Deletes each index whose source is gone, or all of them if conversations are not to be kept. */
export async function sweepIndexes(project: Project, journal: Journal, all: readonly Conversation[]): Promise<void> {
	const handoffs = keptHandoffs(journal);
	if (readSettings().keepConversation) {
		const saved = all.filter(({source}) => source.kind === 'transcript').map(({session}) => session);
		sweepIndexFolder(project, new Set([...saved, ...handoffs].map(({id}) => id)));
		return;
	}
	sweepIndexFolder(project, new Set());
	for (const handoff of handoffs) listCopies(project, handoff).forEach(removeIndexesBeside);
}
