// Where Codex keeps its rollouts, which are its transcripts.
import {homedir} from 'node:os';
import {basename, dirname, join, resolve} from 'node:path';
import type {Account, Conversation} from '../../../model/sessions/facts.js';
import {listFolder, tryStat} from '../../../system/files.js';
import {day} from '../../../text/time.js';

/** A conversation that is rewound goes on in a new rollout, which has an `id` of its own. The first has the thread's. */
export type Rollout = {path: string; thread: string; id: string; isArchived: boolean};

const rolloutName = /^rollout-[\dT-]{19}-([0-9a-f-]{36})(?:_([0-9a-f-]{36}))?\.jsonl$/;
const rolloutFolder = /\/(?:sessions\/\d{4}\/\d\d\/\d\d|archived_sessions)$/;

export function findHome(account?: Account): string {
	const variables = account?.variables ?? process.env;
	return resolve(variables.CODEX_HOME || join(homedir(), '.codex'));
}

export function findHomeOfRollout(path: string): string | undefined {
	const folder = dirname(path);
	return rolloutFolder.test(folder) ? folder.replace(rolloutFolder, '') : undefined;
}

export function parseRolloutPath(path: string): Rollout | undefined {
	const [, thread, id] = rolloutName.exec(basename(path)) ?? [];
	if (!thread) return undefined;
	return {path, thread, id: id ?? thread, isArchived: dirname(path).endsWith('/archived_sessions')};
}

const listPaths = (folder: string) => listFolder(folder).map(name => `${folder}/${name}`);

/** Ids start with their time. The time in a file's name is local, and may go back. */
const byAge = (one: Rollout, other: Rollout) => (one.id < other.id ? -1 : 1);

const listDayFolders = (home: string) => listPaths(join(home, 'sessions')).flatMap(listPaths).flatMap(listPaths);

function listIn(folders: readonly string[]): Rollout[] {
	const rollouts = folders.flatMap(listPaths).flatMap(path => parseRolloutPath(path) ?? []);
	return rollouts.sort(byAge);
}

const listings = new Map<string, {rollouts: Rollout[]; until: number}>();

/** A listing stands for this many times as long as it took, since a search asks once for each session. */
const listingLife = 10;
const fewRollouts = 100;

/** All rollouts of a home, oldest first. */
export function listRollouts(home: string): Rollout[] {
	const startedAt = performance.now();
	const kept = listings.get(home);
	if (kept && kept.rollouts.length > fewRollouts && startedAt < kept.until) return kept.rollouts;
	const rollouts = listIn([...listDayFolders(home), join(home, 'archived_sessions')]);
	const endedAt = performance.now();
	listings.set(home, {rollouts, until: endedAt + listingLife * (endedAt - startedAt)});
	return rollouts;
}

/** The rollouts of the home that this one lies in. */
export function listNeighbours(path: string): Rollout[] {
	const home = findHomeOfRollout(path);
	return home ? listRollouts(home) : [];
}

const recentDays = 7;

/** Those that a conversation may have gone on in. A live one is looked up often, and needs only the last days' folders. */
function listCandidates(home: string, named: string | undefined): Rollout[] {
	const madeOn = /\/sessions\/(\d{4}\/\d\d\/\d\d)\/[^/]+$/.exec(named ?? '')?.[1];
	const age = madeOn ? Date.now() - Date.parse(madeOn.replaceAll('/', '-')) : Number.POSITIVE_INFINITY;
	if (age >= recentDays * day) return listRollouts(home);
	// A folder is named by the local date, which may be a day from this one.
	const dates = Array.from({length: recentDays + 3}, (_, index) => new Date(Date.now() + (1 - index) * day));
	return listIn(dates.map(each => join(home, 'sessions', ...each.toISOString().slice(0, 10).split('-'))));
}

const hasContent = (path: string) => Boolean(tryStat(path)?.size);

/** The newest rollout of a conversation. The one that a hook named may since have been rewound, or archived. */
export function find({id, transcript}: Conversation, account?: Account): string | undefined {
	const named = transcript && hasContent(transcript) ? transcript : undefined;
	const home = (transcript && findHomeOfRollout(transcript)) || findHome(account);
	const newest = listCandidates(home, named).findLast(({thread, path}) => thread === id && hasContent(path));
	if (!named || !newest) return named ?? newest?.path;
	const namedId = parseRolloutPath(named)?.id;
	return namedId !== undefined && namedId < newest.id ? newest.path : named;
}

/** The rollout in which the conversation of this one goes on. */
export function findNewest(path: string): string {
	const thread = parseRolloutPath(path)?.thread;
	return (thread && find({id: thread, transcript: path})) || path;
}
