// Claude Code keeps a file for each process and each background job. They are undocumented and go stale, so they only
// ever add to what a hook or `claude agents` has said.

import {join} from 'node:path';
import * as z from 'zod/mini';
import type {Account} from '../../model/sessions/facts.js';
import {type Environment, readProcessEnvironment} from '../../system/environment.js';
import {attempt, listFolder, readJson, readRange, tryStat} from '../../system/files.js';
import {readCommandLine} from '../../system/process.js';
import type {Origin, ProcessRole} from '../processes.js';
import {claudeHome} from './home.js';

const maybe = <T>(schema: z.ZodMiniType<T>) => z.catch(z.optional(schema), undefined);

const processSchema = z.object({
	sessionId: maybe(z.string()),
	entrypoint: maybe(z.string()),
	/** `shell` is a turn that has ended while a shell runs in the background. */
	status: maybe(z.string()),
	statusUpdatedAt: maybe(z.number()),
	promptedAt: maybe(z.number()),
	nameSource: maybe(z.string()),
	/** It waits to be given a task from the agent view. */
	spare: maybe(z.boolean()),
	/** Its conversation has moved to this job, and it shows the agent view. */
	parkedJobId: maybe(z.string()),
});

const jobSchema = z.object({
	state: maybe(z.string()),
	movedFromSessionId: maybe(z.string()),
	forkParentSessionId: maybe(z.string()),
	/** It came from a conversation at a terminal, by a move or by `/fork`. */
	interactiveLineage: maybe(z.boolean()),
});

export const processFolder = (account?: Account) => join(claudeHome(account), 'sessions');

export const processFile = (pid: number, account?: Account) => join(processFolder(account), `${pid}.json`);

export const readProcessFile = (pid: number, account?: Account) => readJson(processFile(pid, account), processSchema);

function findParkedConversation(job: string, account?: Account): string | undefined {
	const folder = processFolder(account);
	const files = listFolder(folder).map(name => readJson(join(folder, name), processSchema));
	return files.find(file => file?.parkedJobId === job)?.sessionId;
}

/** Where a background job's conversation came from, if it came from another. */
export function findOrigin(job: string, account?: Account): Origin | undefined {
	const state = readJson(join(claudeHome(account), 'jobs', job, 'state.json'), jobSchema);
	if (state?.forkParentSessionId) return {by: 'fork', conversation: state.forkParentSessionId};
	// A conversation that had no prompt yet is not named in its job.
	const conversation = state?.movedFromSessionId ?? findParkedConversation(job, account);
	return conversation || state?.interactiveLineage ? {by: 'move', conversation} : undefined;
}

export function wasStopped(job: string, account?: Account): boolean {
	const jobs = join(claudeHome(account), 'jobs');
	if (!tryStat(join(jobs, job))) return tryStat(jobs) !== undefined;
	const state = readJson(join(jobs, job, 'state.json'), jobSchema)?.state;
	if (state === 'stopped') return true;
	// A job that had finished keeps its state, so only the supervisor's log tells a stop from a shutdown.
	const path = join(claudeHome(account), 'daemon.log');
	const size = tryStat(path)?.size ?? 0;
	const log =
		attempt(() =>
			readRange(path, Math.max(0, size - 256 * 1024), size)
				.toString()
				.split('\n'),
		) ?? [];
	return log.findLast(line => line.includes(` ${job}`))?.endsWith(`settled ${job} (killed)`) === true;
}

export function findRole(pid: number): ProcessRole {
	const file = readProcessFile(pid);
	if (file) return file.spare ? 'spare' : 'session';
	const args = readCommandLine(pid);
	return args.includes('--agent-id') && args.includes('--team-name') ? 'helper' : 'session';
}

/**
 * Each config folder has one supervisor for its background sessions, with the environment of the shell that started it.
 * Nothing if no supervisor runs, or the system does not show it.
 */
export function readSupervisorEnvironment(account: Account | undefined): Environment | undefined {
	const lock = readJson(join(claudeHome(account), 'daemon.lock'), z.object({pid: z.int()}));
	return lock && readProcessEnvironment(lock.pid);
}

const jobStartSchema = z.object({
	respawnFlags: z.optional(z.array(z.string())),
	providerEnv: z.optional(z.object({CLAUDE_BG_SESSION_CREDENTIAL: z.optional(z.string())})),
});

/** How a job was started. Its process cannot tell, since that was made ready before there was a job for it. */
export function readJobStart(job: string, account: Account | undefined) {
	const state = readJson(join(claudeHome(account), 'jobs', job, 'state.json'), jobStartSchema);
	return {
		flags: state?.respawnFlags ?? [],
		hasOauthToken: state?.providerEnv?.CLAUDE_BG_SESSION_CREDENTIAL === 'env-oauth',
	};
}
