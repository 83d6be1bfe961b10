// Finds where each session's conversation can be read: in its transcript, or else in what Forkline stored.

import {writeFileSync} from 'node:fs';
import * as z from 'zod/mini';
import {findSavedConversation} from '../../agents/registry.js';
import {readEntryFile} from '../../documents/conversation/entry-file.js';
import {copyPath, keptGenerations, listEarlierConversations} from '../../documents/generations.js';
import {keptHandoffs} from '../../model/find.js';
import {conversationPath, wordsPath} from '../../model/handoffs/folder.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import type {Journal} from '../../model/journal.js';
import type {LineStop} from '../../model/line-of-work.js';
import type {Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {attempt, readJson, tryStat} from '../../system/files.js';
import {besideIndexPath, ownIndexPath, removeIndexesBeside, sweepIndexFolder} from './index-file.js';
import type {Pace} from './pace.js';
import type {Source} from './source.js';

const summarySchema = z.object({size: z.number(), changed: z.number(), newest: z.record(z.string(), z.number())});

/** The time of each session's last entry in a stored file. */
async function readNewest(path: string, cachePath?: string, pace?: Pace): Promise<Record<string, number>> {
	const stat = tryStat(path);
	if (!stat?.isFile()) return {};
	const cached = cachePath ? readJson(cachePath, summarySchema) : undefined;
	if (cached?.size === stat.size && cached.changed === stat.ctimeMs) return cached.newest;
	const times = new Map<string, number>();
	for (const {session, at} of readEntryFile(path)) {
		times.set(session.id, Math.max(at, times.get(session.id) ?? 0));
		await pace?.rest();
	}
	const summary = {size: stat.size, changed: stat.ctimeMs, newest: Object.fromEntries(times)};
	// A plain write makes no folder, so it cannot bring back one that `prune` has just deleted.
	if (cachePath) attempt(() => writeFileSync(cachePath, JSON.stringify(summary), {mode: 0o600}));
	return summary.newest;
}

/** The store's copies of a handoff's document, oldest first. */
export const listCopies = (project: Project, handoff: Handoff) =>
	keptGenerations(project, handoff).map(generation => copyPath(project, handoff, generation));

type Stored = {source: Source; handoff: Handoff; newest: number};

type Candidate = {source: Source; handoff: Handoff; cachePath?: string};

/** The files beside the document itself count only if the store has lost its copies. */
function listCandidates(project: Project, handoff: Handoff, kind: 'conversation' | 'words'): Candidate[] {
	const findFile = kind === 'conversation' ? conversationPath : wordsPath;
	const copies = listCopies(project, handoff);
	const earlier = kind === 'conversation' ? copies.flatMap(listEarlierConversations) : [];
	const files = [...earlier, ...copies.map(findFile)];
	if (files.length > 0 || !handoff.stored) {
		return files.map(path => ({
			source: {kind, path, indexPath: besideIndexPath(path)},
			handoff,
			cachePath: `${path}.sessions`,
		}));
	}
	const indexPath = ownIndexPath(project, `${handoff.id}.${kind}`);
	return [{source: {kind, path: findFile(handoff.path), indexPath}, handoff}];
}

/** For each session, the stored conversation that reaches furthest; with none, the file of the user's words that does. */
export async function findStored(
	project: Project,
	handoffs: readonly Handoff[],
	ids: readonly string[],
	pace?: Pace,
): Promise<Map<string, Stored>> {
	const found = new Map<string, Stored>();
	for (const kind of ['conversation', 'words'] as const) {
		const wanted = new Set(ids.filter(id => !found.has(id)));
		if (wanted.size === 0) break;
		for (const {source, handoff, cachePath} of handoffs.flatMap(each => listCandidates(project, each, kind))) {
			for (const [id, newest] of Object.entries(await readNewest(source.path, cachePath, pace))) {
				if (wanted.has(id) && newest >= (found.get(id)?.newest ?? 0)) found.set(id, {source, handoff, newest});
			}
		}
	}
	return found;
}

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
