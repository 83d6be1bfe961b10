// Where Gemini keeps conversations: `tmp/PROJECT/chats/session-TIME-ID8.jsonl`, with a project for each folder.
import {createHash} from 'node:crypto';
import {basename, dirname, join} from 'node:path';
import {attempt, listFolder, readText} from '../../../system/files.js';
import {geminiHome} from '../home.js';
import {readHeader} from './records.js';

export function listProjects(): string[] {
	const projects = join(geminiHome(), 'tmp');
	return listFolder(projects).map(name => join(projects, name));
}

/** Older releases name a project by the hash of its folder, and do not note the folder. That must be a `candidate`. */
export function readProjectFolder(project: string, candidates: readonly string[] = []): string | undefined {
	const hash = (folder: string) => createHash('sha256').update(folder).digest('hex');
	const noted = readText(join(project, '.project_root'))?.trim();
	return noted || candidates.find(folder => hash(folder) === basename(project));
}

export const readChatFolder = (transcript: string) => readProjectFolder(dirname(dirname(transcript)));

/** A `.json` file that has been resumed goes on in a `.jsonl` file beside it, which holds all of it. */
export function listChats(project: string): string[] {
	const folder = join(project, 'chats');
	const names = new Set(listFolder(folder).filter(name => /^session-.*\.jsonl?$/.test(name)));
	return [...names].filter(name => !names.has(`${name}l`)).map(name => join(folder, name));
}

export const readConversationId = (transcript: string) => attempt(() => readHeader(transcript))?.id;

/** Each subagent has a transcript of its own, in a folder that is named by the conversation's id. */
export function listSubagentFiles(transcript: string): string[] {
	const id = readConversationId(transcript);
	if (!id || !/^[\w-]+$/.test(id)) return [];
	const folder = join(dirname(transcript), id);
	const names = listFolder(folder).filter(name => name.endsWith('.jsonl'));
	return names.sort().map(name => join(folder, name));
}
