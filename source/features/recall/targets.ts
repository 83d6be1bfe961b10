// Lists the files that a search looks through, and what of each belongs to the search.

import type {Stats} from 'node:fs';
import {builtInAgents, storedName} from '../../agents/registry.js';
import {explain} from '../../errors.js';
import {worktreeFolders} from '../../git/checkout.js';
import {keptHandoffs} from '../../model/find.js';
import {wordsPath} from '../../model/handoffs/folder.js';
import {documentExists, type Handoff} from '../../model/handoffs/handoff.js';
import {isRemoteSession} from '../../model/handoffs/remote.js';
import {type Journal, knownConversations, readJournal} from '../../model/journal.js';
import {findPrevious, type LineStop, listRemoteSessions, takenAt} from '../../model/line-of-work.js';
import {getSession, type Session} from '../../model/sessions/session.js';
import {findProjectRoot, type Project} from '../../store/project.js';
import {attempt, tryStat} from '../../system/files.js';
import {importPast} from '../sessions/import-past.js';
import {type Conversation, findConversations, listCopies, sweepIndexes} from './conversations.js';
import {besideIndexPath, ownIndexPath} from './index-file.js';
import type {Pace} from './pace.js';
import type {Source} from './source.js';

/** Conversations that the journal does not have, as sessions that are named by their agents' ids. */
async function listUnrecorded(project: Project): Promise<Session[]> {
	const folders = [project.root, ...worktreeFolders(project.root)];
	const known = knownConversations(readJournal(project));
	const sessions: Session[] = [];
	for (const agent of builtInAgents) {
		for (const {id, transcript, cwd, at} of (await agent.transcripts?.())?.listPast(folders, known) ?? []) {
			if (attempt(() => findProjectRoot(cwd)) !== project.root) continue;
			const conversations = [{id, transcript}];
			sessions.push({
				id,
				name: id,
				cwd,
				agent: storedName(agent),
				args: [],
				createdAt: at,
				changedAt: at,
				conversations,
			});
		}
	}
	return sessions;
}

const cannotRecord = ['disk-full', 'read-only', 'permission', 'busy'];

/** Imports the project's past conversations. Returns those that could not be recorded, as on a full disk. */
async function takeInPast(project: Project): Promise<Session[]> {
	if ((await listUnrecorded(project)).length === 0) return [];
	try {
		await importPast(project);
	} catch (error) {
		if (!cannotRecord.includes(explain(error).code)) throw error;
	}
	return listUnrecorded(project);
}

export type Target = {
	project: Project;
	source: Source;
	stat: Stats;
	/** Nothing in it that belongs to the search is newer than this. */
	newest: number;
	until?: number;
	session?: Session;
	/** The handoff whose document this is. */
	handoff?: Handoff;
	/** A branch starts with a copy of its source's conversation, so the two share this id. */
	trunk?: string;
};

/** With no `line`, the whole project. */
export type Scope = {project: Project; line?: readonly LineStop[]; withoutDocuments?: boolean};

function findTrunk(journal: Journal, session: Session): string {
	const seen = new Set<Session>();
	let trunk = session;
	while (trunk.source?.via === 'branch' && !seen.has(trunk)) {
		seen.add(trunk);
		trunk = getSession(journal, trunk.source.session) ?? trunk;
	}
	return trunk.id;
}

function targetConversation(project: Project, journal: Journal, {session, source, until}: Conversation): Target[] {
	const stat = tryStat(source.path);
	if (!stat) return [];
	const newest = Math.min(stat.mtimeMs, until ?? stat.mtimeMs);
	return [{project, source, stat, newest, until, session, trunk: findTrunk(journal, session)}];
}

function isOnLine(handoff: Handoff, line: readonly LineStop[]): boolean {
	return line.some(({session, until = Number.POSITIVE_INFINITY}) => {
		const isWritten = handoff.source === session.id && takenAt(handoff) <= until;
		const isReceived = handoff.receivers.includes(session.id) && handoff.createdAt <= until;
		return isWritten || isReceived;
	});
}

function targetDocument(project: Project, journal: Journal, handoff: Handoff): Target[] {
	const copy = listCopies(project, handoff).at(-1);
	// The document itself has the edits that were made by hand.
	const path = documentExists(handoff) ? handoff.path : copy;
	const stat = path && tryStat(path);
	if (!path || !stat) return [];
	const previous = findPrevious(journal, handoff);
	const source: Source = {
		kind: 'document',
		path,
		indexPath: copy ? besideIndexPath(copy) : ownIndexPath(project, handoff.id),
		at: takenAt(handoff),
		wordsPath: wordsPath(copy ?? path),
		notesAfter: previous ? takenAt(previous) : 0,
	};
	return [{project, source, stat, newest: source.at, handoff, session: getSession(journal, handoff.source)}];
}

/** `gone` has the sessions whose transcripts are gone. Of those that are `inPart`, a handoff has kept something. */
export type Targets = {targets: Target[]; gone: {inPart: boolean}[]};

function listGone(stops: readonly LineStop[], found: readonly Conversation[]): Targets['gone'] {
	const kinds = new Map(found.map(({session, source}) => [session.id, source.kind]));
	return stops
		.filter(({session}) => session.prompted && !isRemoteSession(session) && kinds.get(session.id) !== 'transcript')
		.map(({session}) => ({inPart: kinds.has(session.id)}));
}

export async function listTargets({project, line, withoutDocuments}: Scope, pace?: Pace): Promise<Targets> {
	const unrecorded = line ? [] : await takeInPast(project);
	const journal = readJournal(project);
	const everyStop = [...Object.values(journal.sessions), ...unrecorded, ...listRemoteSessions(journal)].map(
		session => ({
			session,
		}),
	);
	const all = await findConversations(project, journal, everyStop, pace);
	await sweepIndexes(project, journal, all);

	const conversations = line ? await findConversations(project, journal, line) : all;
	const targets = conversations.flatMap(conversation => targetConversation(project, journal, conversation));
	for (const handoff of withoutDocuments ? [] : keptHandoffs(journal)) {
		await pace?.rest();
		if (!line || isOnLine(handoff, line)) targets.push(...targetDocument(project, journal, handoff));
	}
	return {targets, gone: listGone(line ?? everyStop, conversations)};
}
