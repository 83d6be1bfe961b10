import type {Account, Conversation} from '../../model/sessions/facts.js';
import {readRawLines} from '../../system/json-lines.js';
import {openTranscript} from './transcript.js';
import {readHeaderStart} from './transcript-header.js';
import {find} from './transcript-paths.js';
import {parseRecord} from './transcript-record.js';

export {listPast, readOpening} from './past.js';
export {find, openTranscript as open};

export const steps = () => import('./transcript-steps.js');

/** Codex names each conversation by a model, and does not say when the user has named it instead. So there is no title. */
export function readState(path: string): {cwd?: string} {
	return {cwd: readHeaderStart(path)?.cwd};
}

/** The model of each of a rollout's turns. */
export function* listModels(path: string): Generator<string> {
	for (const {bytes} of readRawLines(path)) {
		const record = bytes?.subarray(0, 100).includes('"turn_context"') ? parseRecord(bytes) : undefined;
		if (typeof record === 'object' && record.kind === 'turn_context' && record.model) yield record.model;
	}
}

export function findChosenModel(path: string): string | undefined {
	const models = [...listModels(path)];
	return new Set(models).size > 1 ? models.at(-1) : undefined;
}

/** A `/fork` names its source. Nothing in a rollout shows a `/clear`. */
export function findSwitch(conversation: Conversation, account?: Account): 'branch' | undefined {
	const path = find(conversation, account);
	return path && readHeaderStart(path)?.forked_from_id ? 'branch' : undefined;
}
