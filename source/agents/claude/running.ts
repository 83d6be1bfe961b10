import * as z from 'zod/mini';
import {attempt, listFolder, parseJson, tryStat} from '../../system/files.js';
import {fail, type Result, succeed} from '../../system/result.js';
import {type RunningProcess, runningProcessSchema} from '../running-process.js';
import {findClaude} from './executable.js';
import {processFile, processFolder, readProcessFile} from './process-files.js';

export {findOrigin, findRole} from './process-files.js';

/** The list calls `claude -p`, a scribe included, interactive. Only the process's own file tells them apart. */
export function isHeadless({pid}: RunningProcess): boolean {
	const file = readProcessFile(pid);
	if (file) return file.entrypoint?.startsWith('sdk') === true;
	// A file that has gone while the folder is there was that of a process on its way out.
	return tryStat(processFolder()) !== undefined;
}

/** The list says `busy` for as long as anything runs in the background. This finds what the conversation itself does. */
async function explainBusy(entry: RunningProcess): Promise<RunningProcess> {
	const file = readProcessFile(entry.pid);
	if (file?.status === 'shell') return {...entry, status: 'idle', hasBackground: true};
	const {find} = await import('./transcript-files.js');
	const {readLastTurn} = await import('./last-turn.js');
	const transcript = entry.sessionId && find({id: entry.sessionId});
	const turn = transcript ? attempt(() => readLastTurn(transcript)) : undefined;
	if (!turn) return entry;
	const busySince = Math.max(file?.promptedAt ?? 0, file?.statusUpdatedAt ?? Date.now());
	if (turn.ended && turn.at >= busySince) return {...entry, status: 'idle', hasBackground: true, turnEndedAt: turn.at};
	return turn.ended ? entry : {...entry, lastStepAt: turn.at};
}

/** Claude Code makes up a name from the folder or the job until it has a better one. */
function explainName(entry: RunningProcess): RunningProcess {
	const source = readProcessFile(entry.pid)?.nameSource;
	const isPlaceholder = source === 'derived' || entry.name === entry.id;
	return {...entry, name: isPlaceholder ? undefined : entry.name, isNamedByUser: source === 'user'};
}

export async function list(): Promise<Result<RunningProcess[]>> {
	if (!findClaude()) return fail('Claude Code was not found');
	const {runClaude} = await import('./cli.js');
	const result = await runClaude(['agents', '--json'], {timeout: 10_000});
	if (!result.ok) return fail(`\`claude agents\` failed: ${result.reason}`);
	const printed = parseJson(result.value, z.array(z.unknown()));
	if (!printed) return fail('`claude agents` did not print a list');
	// An entry with no process, such as a background job that has finished, is left out.
	const entries = printed.flatMap(entry => runningProcessSchema.safeParse(entry).data ?? []).map(explainName);
	return succeed(await Promise.all(entries.map(entry => (entry.status === 'busy' ? explainBusy(entry) : entry))));
}

export function changeToken(pids: readonly number[], since = Number.POSITIVE_INFINITY): string | undefined {
	const fileTimes = pids.map(pid => tryStat(processFile(pid))?.mtimeMs);
	const times = [tryStat(processFolder())?.mtimeMs, ...fileTimes];
	if (!times.every(time => time !== undefined)) return undefined;
	if (times.some(time => time >= since && time <= Date.now() + 1)) return 'changing';
	const names = listFolder(processFolder()).filter(name => name.endsWith('.json'));
	return [...names, ...fileTimes].join();
}
