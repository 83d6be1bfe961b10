import {dirname, resolve} from 'node:path';
import type {Conversation} from '../../../model/sessions/facts.js';
import {attempt, tryStat} from '../../../system/files.js';
import type {Original, PastConversation} from '../../transcript.js';
import {listChats, listProjects, readChatFolder, readConversationId, readProjectFolder} from './paths.js';
import {findImportedFile} from './prompts.js';
import {readSavedEvents} from './read.js';
import {parseTime, readEntries, readHeader} from './records.js';

export {openTranscript as open} from './read.js';

export const steps = () => import('./steps.js');

const mostEventsBeforePrompt = 100;

function readFirstPrompt(path: string): string | undefined {
	let seen = 0;
	for (const event of readSavedEvents(path)) {
		if ((event.kind === 'prompt' && !event.withinTurn) || event.kind === 'summary') return event.text;
		if (++seen > mostEventsBeforePrompt) break;
	}
	return undefined;
}

const hasPrompt = (path: string) => attempt(() => readFirstPrompt(path)) !== undefined;

/** A file's name has the time of its start, and ends in the start of its id. The oldest comes first. */
function listFiles(id: string, projects: readonly string[]): string[] {
	const named = projects.flatMap(listChats).filter(path => path.includes(`-${id.slice(0, 8)}.json`));
	return named.filter(path => readConversationId(path) === id).sort();
}

/** As Gemini resumes, it opens a second file under the same id, and its hook names that one. It goes on in the first. */
export function find({id, transcript}: Conversation): string | undefined {
	const beside = transcript ? listFiles(id, [dirname(dirname(transcript))]) : [];
	const files = beside.length > 0 ? beside : listFiles(id, listProjects());
	return files.length > 1 ? (files.find(hasPrompt) ?? files[0]) : files[0];
}

export function readOpening(path: string): {cwd: string; prompt: string} | undefined {
	const cwd = readChatFolder(path);
	const prompt = readFirstPrompt(path);
	return cwd && prompt !== undefined ? {cwd, prompt} : undefined;
}

/** A conversation has no name of the user's, and never changes its folder. Its permission mode is not saved. */
export const readState = () => ({});

/** Gemini saves which model answered, but not whether the user chose it or Gemini's router did. */
export const findChosenModel = () => undefined;

/** The hook at a conversation's start says that it came from `/clear`. The transcript does not. */
export const findSwitch = () => undefined;

/** A copy's first message names the file that it was made from. If that is gone, the copy is of no known conversation. */
export function findOriginal(path: string): Original | undefined {
	const [, first] = readEntries(path);
	const file = first?.kind === 'message' ? findImportedFile(first.message) : undefined;
	if (first?.kind !== 'message' || file === undefined) return undefined;
	return {id: readConversationId(resolve(readChatFolder(path) ?? '/', file)) ?? '', at: parseTime(first.message)};
}

function readPast(transcript: string, cwd: string, known: ReadonlySet<string>): PastConversation | undefined {
	const header = readHeader(transcript);
	if (!header || header.isSubagent || known.has(header.id)) return undefined;
	const prompt = readFirstPrompt(transcript);
	if (prompt === undefined) return undefined;
	return {id: header.id, transcript, cwd, prompt, at: Math.floor(tryStat(transcript)?.mtimeMs ?? 0)};
}

export function listPast(folders: readonly string[], known: ReadonlySet<string>): PastConversation[] {
	const found = new Map<string, PastConversation>();
	for (const project of listProjects()) {
		const cwd = readProjectFolder(project, folders);
		if (!cwd || !folders.some(folder => `${cwd}/`.startsWith(`${folder}/`))) continue;
		for (const transcript of listChats(project).sort()) {
			const past = attempt(() => readPast(transcript, cwd, known));
			if (past && !found.has(past.id)) found.set(past.id, past);
		}
	}
	return [...found.values()];
}
