import {join} from 'node:path';
import * as z from 'zod/mini';
import {agentSchema, changeToken, isHeadlessAgent, listAgents} from '../agents/claude/running.js';
import type {Run} from '../model/sessions/session.js';
import type {Activity} from '../model/sessions/status.js';
import {findProjectRoot, type Project} from '../store/project.js';
import {attempt, readJson, writeWhole} from '../system/files.js';
import {isWithin} from '../text/time.js';

/** Claude Code's own list of this project's live sessions, shared between Forkline's processes since it is dear. */
const censusSchema = z.object({
	v: z.literal(1),
	at: z.number(),
	agents: z.array(agentSchema),
	sign: z.optional(z.string()),
});

export type RunningCache = z.infer<typeof censusSchema>;

const pathOf = (project: Project) => join(project.store, 'live', 'census.json');

export const readRunningCache = (project: Project) => readJson(pathOf(project), censusSchema);

/** How long a census stands, in milliseconds, where Claude Code's files cannot show a change and where they can. */
const lifetimes = {blind: {active: 1500, quiet: 25_000}, signed: {active: 10_000, quiet: 120_000}};
const shortestLifetime = 700;

export function isRunningCacheDue(census: RunningCache | undefined, active: boolean, now = Date.now()): boolean {
	if (!census) return true;
	if (isWithin(shortestLifetime, census.at, now)) return false;
	const sign = changeToken(census.agents.map(agent => agent.pid));
	if (sign !== census.sign) return true;
	return !isWithin(lifetimes[sign === undefined ? 'blind' : 'signed'][active ? 'active' : 'quiet'], census.at, now);
}

export async function takeCensus(project: Project, ownPids: readonly number[]): Promise<RunningCache> {
	const at = Date.now();
	const all = await listAgents();
	const agents = all.filter(
		agent =>
			ownPids.includes(agent.pid) ||
			(attempt(() => findProjectRoot(agent.cwd)) === project.root && !isHeadlessAgent(agent)),
	);
	// A change while Claude was being asked may be missing from its answer, so it must not pass as seen.
	const sign = changeToken(
		agents.map(agent => agent.pid),
		at,
	);
	const census = {v: 1, at, agents, sign} as const;
	attempt(() => writeWhole(pathOf(project), JSON.stringify(census)));
	return census;
}

export function agentOf(census: RunningCache | undefined, run: Run) {
	const job = run.address?.host === 'background' ? run.address.job : undefined;
	return census?.agents.find(agent => (run.process ? agent.pid === run.process.pid : job && agent.id === job));
}

const statuses = {busy: 'working', waiting: 'waiting', idle: 'idle'} as const;

export function seenActivity(census: RunningCache | undefined, run: Run): Activity | undefined {
	const agent = agentOf(census, run);
	return census && agent?.status && {status: statuses[agent.status], waitingFor: agent.waitingFor, at: census.at};
}
