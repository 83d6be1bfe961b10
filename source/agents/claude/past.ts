import {join} from 'node:path';
import {attempt, listFolder, tryStat} from '../../system/files.js';
import {claudeHome} from './home.js';
import {readEvents} from './transcript.js';

const letters = (path: string) => path.replace(/[^A-Za-z0-9]/g, '').slice(0, 60);

function openingOf(transcript: string) {
	let seen = 0;
	for (const event of readEvents(transcript)) {
		if (++seen > 100 || event.where?.headless) break;
		if ((event.kind === 'prompt' || event.kind === 'summary') && !event.bySubagent && event.where?.cwd)
			return {cwd: event.where.cwd, prompt: event.text};
	}
	return undefined;
}

/** Conversations that may have been held in or under some folders. A folder's name only narrows the search: the caller checks `cwd`. */
export function pastConversations(folders: readonly string[], known: ReadonlySet<string>) {
	const projects = join(claudeHome(), 'projects');
	const likely = listFolder(projects).filter(name => folders.some(folder => letters(name).startsWith(letters(folder))));
	return likely.flatMap(name =>
		listFolder(join(projects, name)).flatMap(file => {
			const id = /^([0-9a-f-]{36})\.jsonl$/.exec(file)?.[1];
			const transcript = join(projects, name, file);
			const opening = id && !known.has(id) ? attempt(() => openingOf(transcript)) : undefined;
			return id && opening ? [{id, transcript, ...opening, at: Math.floor(tryStat(transcript)?.mtimeMs ?? 0)}] : [];
		}),
	);
}
