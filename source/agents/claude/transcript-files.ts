import {join} from 'node:path';
import type {Account, Conversation} from '../../model/sessions/facts.js';
import {listFolder, readRange, tryStat} from '../../system/files.js';
import {claudeHome, homeOfTranscript} from './home.js';

export {listPast, readOpening} from './past.js';
export {findChosenModel, readState} from './present-state.js';
export {openTranscript as open} from './transcript.js';
export {findOriginal} from './transcript-charges.js';

export const steps = () => import('./transcript-steps.js');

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
