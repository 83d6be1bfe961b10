import {join} from 'node:path';
import * as z from 'zod/mini';
import {listFolder, parseJson, readJson, tryStat} from '../../system/files.js';
import {fail, type Result, succeed} from '../../system/result.js';
import {type RunningProcess, runningProcessSchema} from '../running-process.js';
import {findClaude} from './executable.js';
import {claudeHome} from './home.js';

// Claude Code keeps a file for each process here. They are undocumented, so they never give a status.
const processFolder = () => join(claudeHome(), 'sessions');
const processFile = (pid: number) => join(processFolder(), `${pid}.json`);

/** The list calls `claude -p`, a scribe included, interactive. Only the process's own file tells them apart. */
export function isHeadless({pid}: RunningProcess): boolean {
	const file = readJson(processFile(pid), z.object({entrypoint: z.optional(z.string())}));
	if (file) return file.entrypoint?.startsWith('sdk') === true;
	// A file that has gone while the folder is there was that of a process on its way out.
	return tryStat(processFolder()) !== undefined;
}

export async function list(): Promise<Result<RunningProcess[]>> {
	if (!findClaude()) return fail('Claude Code was not found');
	const {runClaude} = await import('./cli.js');
	const result = await runClaude(['agents', '--json'], {timeout: 10_000});
	if (!result.ok) return fail(`\`claude agents\` failed: ${result.reason}`);
	const entries = parseJson(result.value, z.array(z.unknown()));
	if (!entries) return fail('`claude agents` did not print a list');
	// An entry with no process, such as a background job that has finished, is left out.
	return succeed(entries.flatMap(entry => runningProcessSchema.safeParse(entry).data ?? []));
}

export function changeToken(pids: readonly number[], since = Number.POSITIVE_INFINITY): string | undefined {
	const fileTimes = pids.map(pid => tryStat(processFile(pid))?.mtimeMs);
	const times = [tryStat(processFolder())?.mtimeMs, ...fileTimes];
	if (!times.every(time => time !== undefined)) return undefined;
	if (times.some(time => time >= since && time <= Date.now() + 1)) return 'changing';
	const names = listFolder(processFolder()).filter(name => name.endsWith('.json'));
	return [...names, ...fileTimes].join();
}
