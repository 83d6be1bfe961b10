// Finds transcripts on disk. This is the part that `Agent.transcripts` loads.
import {join} from 'node:path';
import type {Account, Conversation} from '../../../model/sessions/facts.js';
import {attempt, listFolder, readRange, tryStat} from '../../../system/files.js';
import type {PastConversation} from '../../transcript.js';
import {claudeHome, homeOfTranscript, listProjectHomes} from '../home.js';
import {readSavedEvents} from './read.js';

export {findOriginal} from './charges.js';
export {openTranscript as open} from './read.js';
export {findChosenModel, readState} from './state.js';

export const steps = () => import('./steps.js');

const hasContent = (path: string) => Boolean(tryStat(path)?.size);

/** The path that a hook gave; with none, a search by id, since a folder's name does not give the path. */
export function find({id, transcript}: Conversation, account?: Account): string | undefined {
	if (transcript && hasContent(transcript)) return transcript;
	const homes = new Set([homeOfTranscript(transcript) ?? claudeHome(account), claudeHome(account)]);
	return [...homes]
		.map(home => join(home, 'projects'))
		.flatMap(projects => listFolder(projects).map(folder => join(projects, folder, `${id}.jsonl`)))
		.find(hasContent);
}

/** A `/clear` is the first thing in its transcript, and each record of a `/branch` names its source. */
export function findSwitch(conversation: Conversation, account?: Account): 'clear' | 'branch' | undefined {
	const path = find(conversation, account);
	const start = path ? readRange(path, 0, 64 * 1024).toString() : '';
	if (start.includes('"forkedFrom":{')) return 'branch';
	return start.includes('"content":"<command-name>/clear</command-name>') ? 'clear' : undefined;
}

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

/** One conversation tells which folder a folder of transcripts is of. */
export function listFolders(): string[] {
	const projects = join(claudeHome(), 'projects');
	return listFolder(projects).flatMap(name => {
		for (const file of listFolder(join(projects, name)).filter(each => transcriptName.test(each))) {
			const opening = attempt(() => readOpening(join(projects, name, file)));
			if (opening) return opening.cwd;
		}
		return [];
	});
}
