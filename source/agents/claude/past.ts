import {join} from 'node:path';
import {attempt, listFolder, tryStat} from '../../system/files.js';
import type {PastConversation} from '../transcript.js';
import {listProjectHomes} from './stored-account.js';
import {readSavedEvents} from './transcript.js';

/** What a folder's path and the name of its transcripts' folder have in common. */
const lettersAndDigits = (path: string) => path.replace(/[^A-Za-z0-9]/g, '').slice(0, 60);

const mostEventsBeforePrompt = 100;

/** A transcript is named by its conversation's UUID. */
const transcriptName = /^([0-9a-f-]{36})\.jsonl$/;

export function readOpening(transcript: string): {cwd: string; prompt: string} | undefined {
	let seen = 0;
	for (const event of readSavedEvents(transcript)) {
		seen++;
		if (seen > mostEventsBeforePrompt || event.where?.headless) break;
		const opens = (event.kind === 'prompt' && !event.withinTurn) || event.kind === 'summary';
		if (opens && !event.bySubagent && event.where?.cwd) return {cwd: event.where.cwd, prompt: event.text};
	}
	return undefined;
}

function listConversations(folder: string, known: ReadonlySet<string>): PastConversation[] {
	return listFolder(folder).flatMap(file => {
		const id = transcriptName.exec(file)?.[1];
		if (!id || known.has(id)) return [];
		const transcript = join(folder, file);
		const opening = attempt(() => readOpening(transcript));
		if (!opening) return [];
		return {id, transcript, ...opening, at: Math.floor(tryStat(transcript)?.mtimeMs ?? 0)};
	});
}

/** A folder's name only narrows the search, since two paths can give one name. The caller checks each `cwd`. */
function listPastIn(home: string, folders: readonly string[], known: ReadonlySet<string>): PastConversation[] {
	const projects = join(home, 'projects');
	return listFolder(projects)
		.filter(name => folders.some(folder => lettersAndDigits(name).startsWith(lettersAndDigits(folder))))
		.flatMap(name => listConversations(join(projects, name), known));
}

/** Looks under each account that the project has used. Accounts may share their transcripts by a link. */
export function listPast(folders: readonly string[], known: ReadonlySet<string>): PastConversation[] {
	const found = new Map<string, PastConversation>();
	for (const home of listProjectHomes(folders[0])) {
		for (const past of listPastIn(home, folders, known)) if (!found.has(past.id)) found.set(past.id, past);
	}
	return [...found.values()];
}
