// The files that go with a handoff, and the line of work that they belong to.
import {lstatSync} from 'node:fs';
import {basename, dirname, join, relative} from 'node:path';
import {findSavedConversation} from '../../agents/registry.js';
import {readSidecar, sidecarPath} from '../../documents/sidecar.js';
import {
	copyPath,
	keptGenerations,
	listEarlierConversations,
	listEvidenceFiles,
} from '../../documents/write/generations.js';
import {longestLine, type Past} from '../../model/handoffs/edge.js';
import {conversationPath, refuseLinks, wordsPath} from '../../model/handoffs/folder.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {type Journal, readJournal} from '../../model/journal.js';
import {listLineHandoffs, listLineStops, listOwnStops, listReceived, takenAt} from '../../model/line.js';
import {getSession} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {readSources} from '../handoffs/sources.js';
import {forkNotes} from '../handoffs/trace-line.js';
import {documentName} from './manifest.js';
import {type FileToSend, sumFile} from './parcel-file.js';

/** A link beside a document could lead to any file of the user's. */
const isPlainFile = (path: string) =>
	attempt(() => lstatSync(path).isFile() && lstatSync(dirname(path)).isDirectory()) === true;

const nameFiles = (document: string, paths: string[]): FileToSend[] =>
	paths.filter(isPlainFile).map(path => ({name: relative(dirname(document), path), path}));

function findCopy(project: Project, handoff: Handoff): string | undefined {
	const generation = keptGenerations(project, handoff).at(-1);
	return generation === undefined ? undefined : copyPath(project, handoff, generation);
}

/** A file that Forkline did not write has no words or conversation beside it, so those are written in `folder` now. */
async function writeSources(project: Project, handoff: Handoff, folder: string): Promise<string> {
	const session = getSession(readJournal(project), handoff.source);
	const transcript = (await findSavedConversation(session))?.transcript;
	if (session) await readSources(project, {session, transcript, notes: forkNotes(handoff)}, folder);
	return join(folder, documentName);
}

/** A handoff's own conversation starts where the handoff before it ended. */
function listEarlierFiles(project: Project, handoff: Handoff): FileToSend[] {
	const journal = readJournal(project);
	const source = getSession(journal, handoff.source);
	const stops = source ? listOwnStops(journal, source) : [];
	const received = stops.flatMap(({session}) => listReceived(journal, session));
	const copies = received.flatMap(each => (each.createdAt < handoff.createdAt && findCopy(project, each)) || []);
	const carried = [...copies, findCopy(project, handoff) ?? []].flat().flatMap(listEarlierConversations);
	const named = [
		...carried.map(path => [basename(path), path] as const),
		...copies
			.map(conversationPath)
			.filter(isPlainFile)
			.map(path => [`${sumFile(path).slice(0, 16)}.md`, path] as const),
	];
	return [...new Map(named)].map(([name, path]) => ({name: `earlier/${name}`, path}));
}

/** The document is the one in the project, with any edits. The rest comes from the store's copy, if there is one. */
export async function gatherFiles(project: Project, handoff: Handoff, folder: string): Promise<FileToSend[]> {
	if (handoff.stored) refuseLinks(project, handoff.path);
	const copy = findCopy(project, handoff);
	const record = copy ?? handoff.path;
	const sources = copy ?? (await writeSources(project, handoff, folder));
	return [
		{name: documentName, path: handoff.path},
		...nameFiles(record, readSidecar(record).sidecar ? [sidecarPath(record), ...listEvidenceFiles(record)] : []),
		...nameFiles(sources, [wordsPath(sources), conversationPath(sources)]),
		...listEarlierFiles(project, handoff),
	];
}

export function describeLine(journal: Journal, handoff: Handoff): Pick<Past, 'sessions' | 'handoffs'> {
	const source = getSession(journal, handoff.source);
	const stops = source ? listLineStops(journal, source) : [];
	const own = stops.map(({session: {id, name}, until = takenAt(handoff)}) => ({id, name, until}));
	const sessions = [...(handoff.origin?.past?.sessions ?? []), ...own];
	const handoffs = listLineHandoffs(journal, handoff).flatMap(({id, origin}) => [
		...(origin?.past?.handoffs ?? []),
		id,
	]);
	const earlier = [...new Set(handoffs)].filter(id => id !== handoff.id);
	return {sessions: sessions.slice(-longestLine), handoffs: earlier.slice(-longestLine)};
}
