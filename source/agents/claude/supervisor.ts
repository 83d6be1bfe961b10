// Each config folder has one supervisor for its background sessions. It has the environment of the shell that started it.
import {join} from 'node:path';
import * as z from 'zod/mini';
import type {Account} from '../../model/sessions/facts.js';
import {type Environment, readProcessEnvironment} from '../../system/environment.js';
import {readJson} from '../../system/files.js';
import {claudeHome} from './home.js';

/** Nothing if no supervisor runs, or the system does not show it. */
export function readSupervisorEnvironment(account: Account | undefined): Environment | undefined {
	const lock = readJson(join(claudeHome(account), 'daemon.lock'), z.object({pid: z.int()}));
	return lock && readProcessEnvironment(lock.pid);
}

const jobSchema = z.object({
	respawnFlags: z.optional(z.array(z.string())),
	providerEnv: z.optional(z.object({CLAUDE_BG_SESSION_CREDENTIAL: z.optional(z.string())})),
});

/** How a job was started. Its process cannot tell, since that was made ready before there was a job for it. */
export function readJobStart(job: string, account: Account | undefined) {
	const state = readJson(join(claudeHome(account), 'jobs', job, 'state.json'), jobSchema);
	return {
		flags: state?.respawnFlags ?? [],
		hasOauthToken: state?.providerEnv?.CLAUDE_BG_SESSION_CREDENTIAL === 'env-oauth',
	};
}
