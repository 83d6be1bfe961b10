import {spawn} from 'node:child_process';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../errors.js';
import {installFolder} from '../system/assets.js';
import {logChild} from '../system/debug-log.js';
import {launchEnvironment} from '../system/environment.js';
import {attempt} from '../system/files.js';
import {idSchema as id} from '../system/ids.js';
import {findProcess, type Process} from '../system/process.js';
import type {Project} from './project.js';
import {findNode} from './runtime.js';

const jobSchema = z.union([
	z.object({job: z.literal('scribe'), handoff: id, open: z.boolean()}),
	z.object({job: z.literal('carry'), handoff: id}),
	z.object({job: z.literal('stop-source'), handoff: id}),
	z.object({job: z.literal('receipts'), session: id}),
	z.object({job: z.literal('courier'), run: id}),
	z.object({job: z.literal('attention'), session: id}),
	z.object({job: z.literal('notify'), session: id, occasion: z.string()}),
	z.object({job: z.literal('past')}),
	z.object({job: z.literal('projects')}),
	z.object({job: z.literal('shares')}),
	z.object({job: z.literal('restore'), run: id, parts: z.int()}),
	z.object({
		job: z.literal('hand-off'),
		session: id,
		promptedAt: z.number(),
		budget: z.number(),
		hasSchedule: z.boolean(),
	}),
	z.object({job: z.literal('autoclear'), session: id, savedAt: z.number()}),
	z.object({job: z.literal('autoclear-test'), session: id, askedAt: z.number()}),
]);

export const orderSchema = z.object({root: z.string(), store: z.string(), work: jobSchema});

/** Starts a job in a process group of its own, which outlives the screen or the command that asked for it. */
export function startWorker({root, store}: Project, work: z.infer<typeof jobSchema>): Process {
	const args = [join(installFolder(), 'cli.js'), 'worker', JSON.stringify({root, store, work})];
	const node = findNode();
	const logEnd = logChild(node, `start the ${work.job} worker`);
	const child = spawn(node, args, {detached: true, stdio: 'ignore', env: launchEnvironment()});
	// A failure to start shows as a missing pid.
	child.on('error', () => undefined).unref();
	const started = child.pid && findProcess(child.pid);
	logEnd(started ? undefined : 'it could not be started');
	if (started) return started;
	throw new ForklineError('launch-failed', 'a new process could not be started', 'close some programs, then try again');
}

/** If no process can be started now, whoever next looks at the project puts the status line right. */
export function settleAttentionLater(project: Project, session: string): void {
	attempt(() => startWorker(project, {job: 'attention', session}));
}
