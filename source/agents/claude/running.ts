import {dirname, join} from 'node:path';
import * as z from 'zod/mini';
import {listFolder, parseJson, readJson, tryStat} from '../../system/files.js';
import {claudeHome} from './home.js';

export const agentSchema = z.object({
	pid: z.int(),
	cwd: z.string(),
	startedAt: z.number(),
	/** The job, in background mode. */
	id: z.optional(z.string()),
	sessionId: z.optional(z.string()),
	name: z.optional(z.string()),
	status: z.catch(z.optional(z.enum(['idle', 'busy', 'waiting'])), undefined),
	waitingFor: z.optional(z.string()),
});

export type RunningProcess = z.infer<typeof agentSchema>;

const ownFile = (pid: number) => join(claudeHome(), 'sessions', `${pid}.json`);

/** The list calls `claude -p`, a scribe included, interactive. Only the process's own file tells them apart. */
export function isHeadlessAgent({pid}: RunningProcess): boolean {
	const own = readJson(ownFile(pid), z.object({entrypoint: z.optional(z.string())}));
	// A file that has gone while others are there was that of a process on its way out.
	return own ? own.entrypoint?.startsWith('sdk') === true : tryStat(dirname(ownFile(pid))) !== undefined;
}

/** Every live Claude process of this user. With no working Claude Code there are none to see. */
export async function listAgents(): Promise<RunningProcess[]> {
	try {
		const {runClaude} = await import('./cli.js');
		const {stdout} = await runClaude(['agents', '--json'], {timeout: 10_000});
		return (parseJson(stdout, z.array(z.unknown())) ?? []).flatMap(entry => agentSchema.safeParse(entry).data ?? []);
	} catch {
		return [];
	}
}

/**
 * A value that changes when a Claude starts or ends, or when one of `pids` changes its status. It comes from the
 * times of undocumented files, so it only ever says when to ask again, and is absent unless each pid has its file.
 */
export function changeToken(pids: readonly number[], before = Number.POSITIVE_INFINITY): string | undefined {
	const folder = join(claudeHome(), 'sessions');
	const times = pids.map(pid => tryStat(ownFile(pid))?.mtimeMs);
	if (times.includes(undefined)) return undefined;
	const changed = tryStat(folder)?.mtimeMs;
	if (changed === undefined) return undefined;
	const late = [changed, ...times].some(time => time !== undefined && time >= before && time <= Date.now() + 1);
	return late ? 'changing' : [...listFolder(folder).filter(name => name.endsWith('.json')), ...times].join();
}
