import {join} from 'node:path';
import type {Conversation} from '../../model/sessions/facts.js';
import {listFolder, tryStat} from '../../system/files.js';
import {claudeHome} from './home.js';

export {listPast} from './past.js';
export {openTranscript as open} from './transcript.js';

const hasContent = (path: string) => Boolean(tryStat(path)?.size);

/** The path that a hook gave; with none, a search by id, since a folder's name does not give the path. */
export function find({id, transcript}: Conversation): string | undefined {
	if (transcript && hasContent(transcript)) return transcript;
	const projects = join(claudeHome(), 'projects');
	return listFolder(projects)
		.map(folder => join(projects, folder, `${id}.jsonl`))
		.find(hasContent);
}
