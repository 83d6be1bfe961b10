import type {Account, Conversation} from '../../model/sessions/facts.js';
import {readRawLines} from '../../system/json-lines.js';
import {readPermissionMode} from './permissions.js';
import {openTranscript} from './transcript.js';
import {readHeaderStart} from './transcript-header.js';
import {find} from './transcript-paths.js';
import {parseRecord} from './transcript-record.js';

export {listPast, readOpening} from './past.js';
export {find, openTranscript as open};

export const steps = () => import('./transcript-steps.js');

/** Codex names each conversation by a model, and does not say when the user has named it instead. So there is no title. */
export function readState(path: string): {cwd?: string; permissionMode?: string} {
	return {cwd: readHeaderStart(path)?.cwd, permissionMode: readPermissionMode(path)};
}

/** The models of a rollout's first and last turns, and the running total of its tokens. It reads the whole rollout. */
export function readLastSettings(path: string): {firstModel?: string; model?: string; totalTokens?: number} {
	const settings: ReturnType<typeof readLastSettings> = {};
	for (const {bytes} of readRawLines(path)) {
		const isWanted = /"(turn_context|token_count)"/.test(bytes?.toString('latin1', 0, 160) ?? '');
		const record = isWanted ? parseRecord(bytes) : undefined;
		if (typeof record !== 'object') continue;
		if (record.kind === 'turn_context') settings.model = record.model;
		if (record.kind === 'event_msg token_count' && record.info)
			settings.totalTokens = record.info.total_token_usage.total_tokens;
		settings.firstModel ??= settings.model;
	}
	return settings;
}

export function findChosenModel(path: string): string | undefined {
	const {firstModel, model} = readLastSettings(path);
	return model === firstModel ? undefined : model;
}

/** A `/fork` names its source. Nothing in a rollout shows a `/clear`. */
export function findSwitch(conversation: Conversation, account?: Account): 'branch' | undefined {
	const path = find(conversation, account);
	return path && readHeaderStart(path)?.forked_from_id ? 'branch' : undefined;
}
