// Finds rollouts on disk, and what they say of their conversations. This is the part that `Agent.transcripts` loads.
import * as z from 'zod/mini';
import {readJournal} from '../../../model/journal.js';
import type {Account, Conversation} from '../../../model/sessions/facts.js';
import {openProject} from '../../../store/project.js';
import {attempt, parseJson, tryStat} from '../../../system/files.js';
import {readRawLines, searchEnds} from '../../../system/json-lines.js';
import type {Original, PastConversation} from '../../transcript.js';
import {readPermissionMode} from '../permission-mode.js';
import {find, findHome, findHomeOfRollout, listNeighbours, listRollouts, parseRolloutPath} from './paths.js';
import {openTranscript, readEvents, readOwnEvents} from './read.js';
import {isHeadless, parseRecord, readHeader, readHeaderStart} from './records.js';

export {find, openTranscript as open};

export const steps = () => import('./steps.js');

/** Codex names each conversation by a model, and does not say when the user has named it instead. So there is no title. */
export function readState(path: string): {cwd?: string; permissionMode?: string; effort?: string} {
	const lastTurn = searchEnds(path, from => {
		const settings = readLastSettings(path, from);
		return settings.model === undefined ? undefined : settings;
	});
	return {cwd: readHeaderStart(path)?.cwd, permissionMode: readPermissionMode(path), effort: lastTurn?.effort};
}

const text = z.catch(z.optional(z.string()), undefined);
const appliedSchema = z.object({
	payload: z.object({thread_settings: z.object({model: z.string(), reasoning_effort: text, service_tier: text})}),
});

/** Codex saves these as soon as they change, and at the start of the rollout that follows a rewind. */
function readAppliedSettings(line: Buffer | undefined) {
	if (!line?.toString('latin1', 0, 160).includes('"thread_settings_applied"')) return undefined;
	const applied = parseJson(line.toString(), appliedSchema)?.payload.thread_settings;
	return applied && {model: applied.model, effort: applied.reasoning_effort, serviceTier: applied.service_tier};
}

/** A rollout's first model, its present model, effort and service tier, and the running total of its tokens. */
export function readLastSettings(
	path: string,
	from = 0,
): {firstModel?: string; model?: string; effort?: string; serviceTier?: string; totalTokens?: number} {
	const settings: ReturnType<typeof readLastSettings> = {};
	for (const {bytes} of readRawLines(path, from)) {
		const isWanted = /"(turn_context|token_count)"/.test(bytes?.toString('latin1', 0, 160) ?? '');
		const record = isWanted ? parseRecord(bytes) : undefined;
		Object.assign(settings, readAppliedSettings(bytes));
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

const mostEventsBeforePrompt = 100;

/** A fork is known by its own first prompt, and a conversation that was rewound by the one that it began with. */
export function readOpening(path: string): {cwd: string; prompt: string} | undefined {
	const header = readHeaderStart(path);
	if (!header || isHeadless(header)) return undefined;
	let seen = 0;
	for (const event of header.forked_from_id ? readOwnEvents(path) : readEvents(path)) {
		seen++;
		if (seen > mostEventsBeforePrompt) break;
		const opens = (event.kind === 'prompt' && !event.withinTurn) || event.kind === 'summary';
		if (opens) return {cwd: header.cwd, prompt: event.text};
	}
	return undefined;
}

const isWithin = (path: string, folder: string) => path === folder || path.startsWith(`${folder}/`);

/** This shell's home, and each one that a session of the project at `root` has used. */
function listHomes(root: string | undefined): string[] {
	const sessions = root === undefined ? undefined : attempt(() => readJournal(openProject(root)).sessions);
	const conversations = Object.values(sessions ?? {}).flatMap(each =>
		each.agent === 'codex' ? each.conversations : [],
	);
	const used = conversations.flatMap(({transcript}) => (transcript && findHomeOfRollout(transcript)) || []);
	return [...new Set([findHome(), ...used])];
}

/** Codex keeps all projects' rollouts together, so the first bytes of each are read. Archived ones stay put away. */
export function listPast(folders: readonly string[], known: ReadonlySet<string>): PastConversation[] {
	const rollouts = listHomes(folders[0]).flatMap(listRollouts);
	const newest = new Map(rollouts.map(rollout => [rollout.thread, rollout]));
	return [...newest.values()].flatMap(({thread: id, path, isArchived}) => {
		if (isArchived || known.has(id)) return [];
		const cwd = readHeaderStart(path)?.cwd;
		if (cwd === undefined || !folders.some(folder => isWithin(cwd, folder))) return [];
		const opening = attempt(() => readOpening(path));
		return opening ? {id, transcript: path, ...opening, at: Math.floor(tryStat(path)?.mtimeMs ?? 0)} : [];
	});
}

export const listFolders = () => listRollouts(findHome()).flatMap(({path}) => readHeaderStart(path)?.cwd ?? []);
