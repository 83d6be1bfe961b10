// The agents' own lists of their live processes. Asking costs a process, so the answer is shared through the store.

import {join} from 'node:path';
import * as z from 'zod/mini';
import {type Processes, type RunningProcess, runningProcessSchema} from '../agents/processes.js';
import {builtInAgents, storedName} from '../agents/registry.js';
import {type Account, accountSchema} from '../model/sessions/facts.js';
import {computerOfRun, type Run, type Session} from '../model/sessions/session.js';
import type {ListedActivity} from '../model/sessions/status.js';
import {diskSpelling, findProjectRoot, type Project} from '../store/project.js';
import {computerName} from '../system/computer.js';
import {attempt, readJson, writeWhole} from '../system/files.js';
import {isOfOtherComputer, processSchema, thisProcess} from '../system/process.js';
import {isWithin} from '../text/time.js';

/** Each account has its own list of processes. This is one that is worth asking. */
const listedAccountSchema = z.object({
	agent: z.optional(z.string()),
	home: z.string(),
	account: accountSchema,
	/** When a shell of this account last had the list made. */
	wantedAt: z.optional(z.number()),
});

type ListedAccount = z.infer<typeof listedAccountSchema>;

/** With no `account`, it is this shell's. */
type Lister = {agent?: string; processes: Processes; home: string; account?: Account; wantedAt?: number};

/** A shell's account stays on the list for this long, so that two screens do not keep replacing each other's list. */
const wantedFor = 5 * 60_000;

/** One lister for each home: this shell's, those that other shells wanted lately, and those of the running sessions. */
async function loadListers(running: readonly Session[], earlier: readonly ListedAccount[] = []) {
	const listers = new Map<string, Lister>();
	for (const builtIn of builtInAgents) {
		const processes = await builtIn.processes?.();
		if (!processes) continue;
		const agent = storedName(builtIn);
		const wanted = earlier.filter(each => each.agent === agent && isWithin(wantedFor, each.wantedAt ?? 0, Date.now()));
		const used = running.filter(each => each.agent === agent).map(each => ({account: processes.findAccount(each)}));
		const candidates: Partial<ListedAccount>[] = [{wantedAt: Date.now()}, ...wanted, ...used];
		for (const {account, wantedAt} of candidates) {
			const home = processes.findHome(account);
			if (!listers.has(home)) listers.set(home, {agent, processes, home, account, wantedAt});
		}
	}
	return [...listers.values()].sort((one, other) => (one.home < other.home ? -1 : 1));
}

async function describeLister({processes, account, ...rest}: Lister): Promise<ListedAccount> {
	return {...rest, account: account ?? (await processes.describeShell())};
}

const entrySchema = z.extend(runningProcessSchema, {agent: z.optional(z.string()), home: z.string()});

const cacheSchema = z.object({
	v: z.literal(1),
	/** When the processes were listed. */
	at: z.number(),
	processes: z.array(entrySchema),
	/** The process that asked, since two computers may have one name. */
	listedBy: processSchema,
	/** The accounts that were asked. An entry's `home` says which of them listed it. */
	accounts: z.array(listedAccountSchema),
	/** The agents' change token at the last try. */
	changeToken: z.optional(z.string()),
	/** The last try failed, and the list is from before that. */
	failure: z.optional(z.object({at: z.number(), reason: z.string()})),
});

export type RunningCache = z.infer<typeof cacheSchema>;
export type ListedProcess = z.infer<typeof entrySchema>;

/** Computers that share a store have a file each. */
export const runningCachePath = ({store}: Project) => join(store, 'live', `running-${computerName()}.json`);

export function readRunningCache(project: Project): RunningCache | undefined {
	const cache = readJson(runningCachePath(project), cacheSchema);
	return isOfOtherComputer(cache?.listedBy) ? undefined : cache;
}

export const findListedAccount = (cache: RunningCache, listed: ListedProcess) =>
	cache.accounts.find(({home}) => home === listed.home)?.account;

/** One token for all accounts. One that runs nothing may have none, if another shows that the agent gives them. */
function readChangeToken(listers: Lister[], listed: ListedProcess[], since?: number): string | undefined {
	const tokens: string[] = [];
	for (const {processes, home, account} of listers) {
		const pids = listed.filter(entry => entry.home === home).map(entry => entry.pid);
		const token = processes.changeToken(pids, since, account);
		if (token !== undefined) tokens.push(token);
		else if (pids.length > 0) return undefined;
	}
	return tokens.join(';') || undefined;
}

const wasAsked = ({accounts}: RunningCache, lister: Lister) => accounts.some(({home}) => home === lister.home);

/** How long a list stands, in milliseconds. With a change token, time is only a safety net. */
const lifetimes = {withoutToken: {active: 1500, quiet: 25_000}, withToken: {active: 10_000, quiet: 120_000}};
const shortestLifetime = 700;

/** `active` says that some session works or waits, so that its status may change with no hook. */
export async function isRunningCacheDue(
	cache: RunningCache | undefined,
	active: boolean,
	running: readonly Session[] = [],
): Promise<boolean> {
	if (!cache) return true;
	const askedAt = cache.failure?.at ?? cache.at;
	const listers = await loadListers(running, cache.accounts);
	if (!listers.every(lister => wasAsked(cache, lister))) return true;
	if (isWithin(shortestLifetime, askedAt, Date.now())) return false;
	const token = readChangeToken(listers, cache.processes);
	if (token !== cache.changeToken) return true;
	const {active: whileActive, quiet} = token && !cache.failure ? lifetimes.withToken : lifetimes.withoutToken;
	return !isWithin(active ? whileActive : quiet, askedAt, Date.now());
}

/** Asks the agents, and stores the processes of this project. If one cannot be asked, the earlier list is kept. */
export async function listRunning(project: Project, running: readonly Session[]): Promise<RunningCache> {
	const at = Date.now();
	const earlier = readRunningCache(project);
	const ownPids = running.flatMap(({run}) => run?.process?.pid ?? []);
	const listers = await loadListers(running, earlier?.accounts);
	const answers = await Promise.all(
		listers.map(async lister => ({...lister, result: await lister.processes.list(lister.account)})),
	);
	let list: Pick<RunningCache, 'at' | 'processes' | 'failure'> = {at, processes: []};
	for (const {agent, processes, home, account, result} of answers) {
		if (!result.ok) {
			list = {at: earlier?.at ?? 0, processes: earlier?.processes ?? [], failure: {at, reason: result.reason}};
			break;
		}
		const isInProject = (entry: RunningProcess) =>
			attempt(() => findProjectRoot(entry.cwd)) === project.root && !processes.isHeadless(entry, account);
		const own = result.value.filter(entry => ownPids.includes(entry.pid) || isInProject(entry));
		list.processes.push(...own.map(entry => ({...entry, cwd: diskSpelling(entry.cwd), agent, home})));
	}
	const accounts = await Promise.all(listers.map(describeLister));
	// A change while the agents were being asked may be missing from their answer, so it must not pass as seen.
	const changeToken = readChangeToken(listers, list.processes, at);
	const cache: RunningCache = {v: 1, ...list, listedBy: thisProcess(), accounts, changeToken};
	attempt(() => writeWhole(runningCachePath(project), JSON.stringify(cache)));
	return cache;
}

/** A run's entry in the list. A background run is known by its job until its process is. */
export function findListed(cache: RunningCache | undefined, run: Run): ListedProcess | undefined {
	const {process, address} = run;
	if (computerOfRun(run)) return undefined;
	if (process) return cache?.processes.find(entry => entry.pid === process.pid);
	if (address?.host === 'background') return cache?.processes.find(entry => entry.id === address.job);
	return undefined;
}

const statuses = {busy: 'working', waiting: 'waiting', idle: 'idle'} as const;

export function listedActivity(cache: RunningCache | undefined, run: Run): ListedActivity | undefined {
	const entry = findListed(cache, run);
	if (!cache || !entry?.status) return undefined;
	const {waitingFor, hasBackground, turnEndedAt, lastStepAt} = entry;
	return {status: statuses[entry.status], waitingFor, hasBackground, turnEndedAt, lastStepAt, at: cache.at};
}
