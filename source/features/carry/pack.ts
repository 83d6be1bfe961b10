// The source's side: it makes a parcel of a handoff and its code.
import {lstatSync} from 'node:fs';
import {basename, dirname, join, relative} from 'node:path';
import {findSavedConversation, getAgent} from '../../agents/registry.js';
import {copyPath, keptGenerations, listEarlierConversations, listEvidenceFiles} from '../../documents/generations.js';
import {readSidecar, sidecarPath} from '../../documents/sidecar.js';
import {findDistrust} from '../../documents/verdict/trust.js';
import {listPrivateModes} from '../../git/file-modes.js';
import {isSameState, largestHashed, readFileState} from '../../git/file-state.js';
import {writePack} from '../../git/pack.js';
import {conversationPath, refuseLinks, wordsPath} from '../../model/handoffs/folder.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {longestLine, mostModes, type Past} from '../../model/handoffs/remote.js';
import {type Journal, readJournal} from '../../model/journal.js';
import {listLineHandoffs, listLineStops, listOwnStops, listReceived, takenAt} from '../../model/line-of-work.js';
import {getSession} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {attempt, makeFolder} from '../../system/files.js';
import {readSources, withStagingFolder} from '../handoffs/sources.js';
import {keepAnyEdits} from '../handoffs/store.js';
import {forkNotes} from '../handoffs/trace-line.js';
import {readCurrentSettings} from '../sessions/current-state.js';
import {type FoundWork, findWork, refusePointers, type WorkToCarry} from './find-work.js';
import {documentName, type Manifest, type Outline, packName} from './manifest.js';
import {type FileToSend, sumFile, writeParcel} from './parcel.js';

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
async function gatherFiles(project: Project, handoff: Handoff, folder: string): Promise<FileToSend[]> {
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

function describeLine(journal: Journal, handoff: Handoff): Pick<Past, 'sessions' | 'handoffs'> {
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

/** `known` are commits of the work's history that the other machine has, the newest first. */
type PackOptions = {known: string[]; withChanges?: boolean};

/** A handoff that was given a worktree is about the work in that. */
export const locateHandoffWork = ({plan, cwd, branch}: Handoff): WorkToCarry =>
	plan.cwd ? {cwd: plan.cwd, branch: plan.madeBranch} : {cwd, branch};

export function outlineHandoff(journal: Journal, handoff: Handoff): Outline {
	const {task, title, goal, plan} = handoff;
	const source = getSession(journal, handoff.source);
	return {task, title, goal, name: plan.name, source: source && {id: source.id, name: source.name}};
}

async function readLimits(project: Project, {source: id, origin}: Handoff): Promise<Past['limits']> {
	const known = getSession(readJournal(project), id);
	const carried = origin?.past?.limits;
	if (!known) return carried && {...carried, flags: [...carried.flags]};
	const source = await readCurrentSettings(project, known.id);
	const agent = getAgent(source.agent);
	const limits = (await agent.limits?.())?.read(source);
	return limits && {agent: agent.name, ...limits};
}

/** A copy of such a file has other times, which alone would make it look changed. */
async function listUnchangedLargeFiles(top: string, document: string): Promise<string[]> {
	const unchanged: string[] = [];
	for (const file of readSidecar(document).sidecar?.repository?.dirty ?? []) {
		const isLarge = (attempt(() => lstatSync(join(top, file.path)))?.size ?? 0) > largestHashed;
		if (isLarge && isSameState(file, await readFileState(top, file.path))) unchanged.push(file.path);
	}
	return unchanged;
}

/** What git's trees do not say of the uncommitted files. Where too many are private, the whole worktree is made so. */
function describePrivacy({top, dirty}: FoundWork): Pick<Past['work'], 'modes' | 'marked'> {
	const paths = dirty.map(({path}) => path);
	const modes = listPrivateModes(top, paths);
	return {
		modes: modes.length > mostModes ? [{path: '.', mode: 0o700}] : modes,
		marked: dirty.flatMap(({path, mark}) => (mark ? {path, mark} : [])).slice(0, mostModes),
	};
}

/** A parcel's files, of which some are written in `folder`, and the rest of its manifest. */
export async function gatherParcel(
	project: Project,
	handoff: Handoff,
	found: FoundWork,
	{known, withChanges}: PackOptions,
	folder: string,
): Promise<{files: FileToSend[]; about: Omit<Manifest, 'sum' | 'files'>}> {
	const {top, head, dirty, bases, subfolder} = found;
	await refusePointers(found, known, withChanges);
	await keepAnyEdits(project, [handoff]);
	const limits = await readLimits(project, handoff);
	const journal = readJournal(project);
	makeFolder(folder);
	const files = await gatherFiles(project, handoff, folder);
	const {pack, changes} = await writePack({top, head, known, dirty: withChanges ? dirty : []}, folder);
	const largeFiles = changes ? await listUnchangedLargeFiles(top, handoff.path) : [];
	const privacy = changes && describePrivacy(found);
	const hasSidecar = files.some(({name}) => name === 'handoff.json');
	const past = {
		root: project.root,
		worktree: top,
		sum: sumFile(handoff.path),
		hasSidecar,
		wasDistrusted: (await findDistrust(project, handoff, hasSidecar)) !== undefined,
		...describeLine(journal, handoff),
		limits,
		work: {head, changes, ...privacy, leftBehind: withChanges ? 0 : dirty.length, largeFiles, bases, subfolder},
	};
	return {
		files: pack ? [...files, {name: packName, path: pack}] : files,
		about: {v: 1, outline: outlineHandoff(journal, handoff), generation: handoff.generation ?? 1, past},
	};
}

export async function packParcel(project: Project, handoff: Handoff, options: PackOptions): Promise<Manifest> {
	const found = await findWork(project, locateHandoffWork(handoff), options.withChanges);
	return withStagingFolder(project, async folder => {
		const {files, about} = await gatherParcel(project, handoff, found, options, folder);
		return {...about, ...writeParcel(project, handoff.id, files, folder)};
	});
}
