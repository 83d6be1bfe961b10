// The agents' own lists of their live processes. Asking costs a process, so the answer is shared through the store.

import {join} from 'node:path';
import * as z from 'zod/mini';
import type {Processes} from '../agents/agent.js';
import {builtInAgents, storedName} from '../agents/registry.js';
import {type RunningProcess, runningProcessSchema} from '../agents/running-process.js';
import type {Run} from '../model/sessions/session.js';
import type {ListedActivity} from '../model/sessions/status.js';
import {findProjectRoot, type Project} from '../store/project.js';
import {attempt, readJson, writeWhole} from '../system/files.js';
import {isWithin} from '../text/time.js';

const entrySchema = z.extend(runningProcessSchema, {agent: z.optional(z.string())});

/** Older builds read this file too, so its name and its fields stay. */
const cacheSchema = z.object({
	v: z.literal(1),
	/** When the processes were listed. */
	at: z.number(),
	agents: z.array(entrySchema),
	/** The agents' change token at the last try. */
	sign: z.optional(z.string()),
	/** The last try failed, and the list is from before that. */
	failure: z.optional(z.object({at: z.number(), reason: z.string()})),
});

export type RunningCache = z.infer<typeof cacheSchema>;
export type ListedProcess = z.infer<typeof entrySchema>;

const cachePath = (project: Project) => join(project.store, 'live', 'census.json');

export const readRunningCache = (project: Project) => readJson(cachePath(project), cacheSchema);

type Lister = {agent?: string; processes: Processes};

const loadListers = (): Promise<Lister[]> =>
	Promise.all(
		builtInAgents.flatMap(
			agent => agent.processes?.().then(processes => ({agent: storedName(agent), processes})) ?? [],
		),
	);

/** One token for all agents; nothing unless each of them can give one. */
function readChangeToken(listers: Lister[], listed: ListedProcess[], since?: number): string | undefined {
	const tokens = listers.map(({agent, processes}) => {
		const pids = listed.filter(entry => entry.agent === agent).map(entry => entry.pid);
		return processes.changeToken(pids, since);
	});
	return tokens.includes(undefined) ? undefined : tokens.join(';');
}

/** How long a list stands, in milliseconds. With a change token, time is only a safety net. */
const lifetimes = {withoutToken: {active: 1500, quiet: 25_000}, withToken: {active: 10_000, quiet: 120_000}};
const shortestLifetime = 700;

/** `active` says that some session works or waits, so that its status may change with no hook. */
export async function isRunningCacheDue(cache: RunningCache | undefined, active: boolean): Promise<boolean> {
	if (!cache) return true;
	const askedAt = cache.failure?.at ?? cache.at;
	if (isWithin(shortestLifetime, askedAt, Date.now())) return false;
	const token = readChangeToken(await loadListers(), cache.agents);
	if (token !== cache.sign) return true;
	const {active: whileActive, quiet} = token && !cache.failure ? lifetimes.withToken : lifetimes.withoutToken;
	return !isWithin(active ? whileActive : quiet, askedAt, Date.now());
}

/** Asks the agents, and stores the processes of this project. If one cannot be asked, the earlier list is kept. */
export async function listRunning(project: Project, ownPids: readonly number[]): Promise<RunningCache> {
	const at = Date.now();
	const listers = await loadListers();
	let cache: RunningCache = {v: 1, at, agents: []};
	for (const {agent, processes} of listers) {
		const result = await processes.list();
		if (!result.ok) {
			cache = {v: 1, at: 0, agents: [], ...readRunningCache(project), failure: {at, reason: result.reason}};
			break;
		}
		const isInProject = (entry: RunningProcess) =>
			attempt(() => findProjectRoot(entry.cwd)) === project.root && !processes.isHeadless(entry);
		const own = result.value.filter(entry => ownPids.includes(entry.pid) || isInProject(entry));
		cache.agents.push(...own.map(entry => ({...entry, agent})));
	}
	// A change while the agents were being asked may be missing from their answer, so it must not pass as seen.
	cache.sign = readChangeToken(listers, cache.agents, at);
	attempt(() => writeWhole(cachePath(project), JSON.stringify(cache)));
	return cache;
}

/** A run's entry in the list. A background run is known by its job until its process is. */
export function findListed(cache: RunningCache | undefined, {process, address}: Run): ListedProcess | undefined {
	if (process) return cache?.agents.find(entry => entry.pid === process.pid);
	if (address?.host === 'background') return cache?.agents.find(entry => entry.id === address.job);
	return undefined;
}

const statuses = {busy: 'working', waiting: 'waiting', idle: 'idle'} as const;

export function listedActivity(cache: RunningCache | undefined, run: Run): ListedActivity | undefined {
	const entry = findListed(cache, run);
	if (!cache || !entry?.status) return undefined;
	const {waitingFor, hasBackground, turnEndedAt, lastStepAt} = entry;
	return {status: statuses[entry.status], waitingFor, hasBackground, turnEndedAt, lastStepAt, at: cache.at};
}
