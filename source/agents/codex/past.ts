import {readJournal} from '../../model/journal.js';
import {openProject} from '../../store/project.js';
import {attempt, tryStat} from '../../system/files.js';
import type {PastConversation} from '../transcript.js';
import {readEvents, readOwnEvents} from './transcript.js';
import {isHeadless, readHeaderStart} from './transcript-header.js';
import {findHome, findHomeOfRollout, listRollouts} from './transcript-paths.js';

const mostEventsBeforePrompt = 100;

/** A fork is known by its own first prompt, and a conversation that was rewound by the one that it began with. */
export function readOpening(path: string): {cwd: string; prompt: string} | undefined {
	const header = readHeaderStart(path);
	if (!header || isHeadless(header)) return undefined;
	let seen = 0;
	for (const event of header.forked_from_id ? readOwnEvents(path) : readEvents(path)) {
		seen++;
		if (seen > mostEventsBeforePrompt) break;
		const opens = (event.kind === 'prompt' && !event.withinTurn) || event.kind === 'summary';
		if (opens) return {cwd: header.cwd, prompt: event.text};
	}
	return undefined;
}

const isWithin = (path: string, folder: string) => path === folder || path.startsWith(`${folder}/`);

/** This shell's home, and each one that a session of the project at `root` has used. */
function listHomes(root: string | undefined): string[] {
	const sessions = root === undefined ? undefined : attempt(() => readJournal(openProject(root)).sessions);
	const conversations = Object.values(sessions ?? {}).flatMap(each =>
		each.agent === 'codex' ? each.conversations : [],
	);
	const used = conversations.flatMap(({transcript}) => (transcript && findHomeOfRollout(transcript)) || []);
	return [...new Set([findHome(), ...used])];
}

/** Codex keeps all projects' rollouts together, so the first bytes of each are read. Archived ones stay put away. */
export function listPast(folders: readonly string[], known: ReadonlySet<string>): PastConversation[] {
	const rollouts = listHomes(folders[0]).flatMap(listRollouts);
	const newest = new Map(rollouts.map(rollout => [rollout.thread, rollout]));
	return [...newest.values()].flatMap(({thread: id, path, isArchived}) => {
		if (isArchived || known.has(id)) return [];
		const cwd = readHeaderStart(path)?.cwd;
		if (cwd === undefined || !folders.some(folder => isWithin(cwd, folder))) return [];
		const opening = attempt(() => readOpening(path));
		return opening ? {id, transcript: path, ...opening, at: Math.floor(tryStat(path)?.mtimeMs ?? 0)} : [];
	});
}
