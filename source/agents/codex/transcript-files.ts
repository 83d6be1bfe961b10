import type {Account, Conversation} from '../../model/sessions/facts.js';
import {readRawLines, searchEnds} from '../../system/json-lines.js';
import type {Original} from '../transcript.js';
import {readPermissionMode} from './permissions.js';
import {openTranscript} from './transcript.js';
import {readHeader, readHeaderStart} from './transcript-header.js';
import {find, listNeighbours, parseRolloutPath} from './transcript-paths.js';
import {parseRecord} from './transcript-record.js';

export {listPast, readOpening} from './past.js';
export {find, openTranscript as open};

export const steps = () => import('./transcript-steps.js');

/** Codex names each conversation by a model, and does not say when the user has named it instead. So there is no title. */
export function readState(path: string): {cwd?: string; permissionMode?: string; effort?: string} {
	const lastTurn = searchEnds(path, from => {
		const settings = readLastSettings(path, from);
		return settings.model === undefined ? undefined : settings;
	});
	return {cwd: readHeaderStart(path)?.cwd, permissionMode: readPermissionMode(path), effort: lastTurn?.effort};
}

/** The models of a rollout's first and last turns, the last one's effort, and the running total of its tokens. */
export function readLastSettings(
	path: string,
	from = 0,
): {firstModel?: string; model?: string; effort?: string; totalTokens?: number} {
	const settings: ReturnType<typeof readLastSettings> = {};
	for (const {bytes} of readRawLines(path, from)) {
		const isWanted = /"(turn_context|token_count)"/.test(bytes?.toString('latin1', 0, 160) ?? '');
		const record = isWanted ? parseRecord(bytes) : undefined;
		if (typeof record !== 'object') continue;
		if (record.kind === 'turn_context') Object.assign(settings, {model: record.model, effort: record.effort});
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

/** The first rollout of a fork names its source. */
export function findOriginal(path: string): Original | undefined {
	const own = parseRolloutPath(path);
	const first = own?.id === own?.thread ? path : listNeighbours(path).find(({id}) => id === own?.thread)?.path;
	if (!readHeaderStart(first ?? path)?.forked_from_id) return undefined;
	const {forked_from_id: id = '', timestamp = '', history_base: base} = readHeader(first ?? path) ?? {};
	// Older releases point at nothing, but copy the source's records as they start, and give those new times.
	return {id, at: (Date.parse(timestamp) || 0) + (base ? 0 : 1000)};
}

/** A `/fork` names its source. Nothing in a rollout shows a `/clear`. */
export function findSwitch(conversation: Conversation, account?: Account): 'branch' | undefined {
	const path = find(conversation, account);
	return path && readHeaderStart(path)?.forked_from_id ? 'branch' : undefined;
}
