import {join} from 'node:path';
import type {Conversation} from '../../model/sessions/facts.js';
import {listFolder, tryStat} from '../../system/files.js';
import {claudeHome} from './home.js';

/** The path that a hook gave; with none, a search by id, since a folder's name does not give the path. */
export function findTranscript({id, transcript}: Conversation): string | undefined {
	const projects = join(claudeHome(), 'projects');
	const exists = (path: string) => Boolean(tryStat(path)?.size);
	if (transcript && exists(transcript)) return transcript;
	return listFolder(projects)
		.map(folder => join(projects, folder, `${id}.jsonl`))
		.find(exists);
}

/** The newest of a session's conversations that Claude Code still has on disk. */
export function savedConversation(conversations: readonly Conversation[]): Required<Conversation> | undefined {
	for (const conversation of conversations) {
		const transcript = findTranscript(conversation);
		if (transcript) return {id: conversation.id, transcript};
	}
	return undefined;
}
