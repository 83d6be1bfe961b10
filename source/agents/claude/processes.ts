import {join} from 'node:path';
import * as z from 'zod/mini';
import type {Account} from '../../model/sessions/facts.js';
import {launchEnvironment} from '../../system/environment.js';
import {attempt, listFolder, parseJson, tryStat} from '../../system/files.js';
import {fail, type Result, succeed} from '../../system/run.js';
import {type RunningProcess, runningProcessSchema} from '../processes.js';
import {describeAccount} from './account-variables.js';
import {runClaude, skipToList} from './cli.js';
import {findClaude} from './executable.js';
import {claudeHome} from './home.js';
import {processFile, processFolder, readProcessFile} from './process-files.js';
import {find} from './transcript/files.js';
import {readLastTurn} from './transcript/steps.js';

export {claudeHome as findHome, findAccount} from './home.js';
export {findOrigin, findRole, wasStopped} from './process-files.js';

export const describeShell = async () => describeAccount(launchEnvironment());

/** The list calls `claude -p`, a scribe included, interactive. Only the process's own file tells them apart. */
export function isHeadless({pid}: RunningProcess, account?: Account): boolean {
	const file = readProcessFile(pid, account);
	if (file) return file.entrypoint?.startsWith('sdk') === true;
	// A file that has gone while the folder is there was that of a process on its way out.
	return tryStat(processFolder(account)) !== undefined;
}

/** The list says `busy` for as long as anything runs in the background. This finds what the conversation itself does. */
function explainBusy(entry: RunningProcess, account?: Account): RunningProcess {
	const file = readProcessFile(entry.pid, account);
	if (file?.status === 'shell') return {...entry, status: 'idle', hasBackground: true};
	const transcript = entry.sessionId && find({id: entry.sessionId}, account);
	const turn = transcript ? attempt(() => readLastTurn(transcript)) : undefined;
	if (!turn) return entry;
	const busySince = Math.max(file?.promptedAt ?? 0, file?.statusUpdatedAt ?? Date.now());
	if (turn.ended && turn.at >= busySince) return {...entry, status: 'idle', hasBackground: true, turnEndedAt: turn.at};
	return turn.ended ? entry : {...entry, lastStepAt: turn.at};
}

/** Claude Code makes up a name from the folder or the job until it has a better one. */
function explainName(entry: RunningProcess, account?: Account): RunningProcess {
	const source = readProcessFile(entry.pid, account)?.nameSource;
	const isPlaceholder = source === 'derived' || entry.name === entry.id;
	return {...entry, name: isPlaceholder ? undefined : entry.name, isNamedByUser: source === 'user'};
}

export async function list(account?: Account): Promise<Result<RunningProcess[]>> {
	if (!findClaude() && !findClaude(account?.variables)) return fail('Claude Code was not found');
	const result = await runClaude(['agents', '--json'], {timeout: 10_000, account});
	if (!result.ok) return fail(`\`claude agents\` failed: ${result.reason}`);
	const printed = parseJson(skipToList(result.value), z.array(z.unknown()));
	if (!printed) return fail('`claude agents` did not print a list');
	// An entry with no process, such as a background job that has finished, is left out.
	const entries = printed.flatMap(entry => runningProcessSchema.safeParse(entry).data ?? []);
	const named = entries.map(entry => explainName(entry, account));
	return succeed(named.map(entry => (entry.status === 'busy' ? explainBusy(entry, account) : entry)));
}

const isUnused = (account?: Account) =>
	!tryStat(processFolder(account)) && !tryStat(join(claudeHome(account), 'projects'));

export function changeToken(
	pids: readonly number[],
	since = Number.POSITIVE_INFINITY,
	account?: Account,
): string | undefined {
	if (pids.length === 0 && isUnused(account)) return 'unused';
	const fileTimes = pids.map(pid => tryStat(processFile(pid, account))?.mtimeMs);
	const times = [tryStat(processFolder(account))?.mtimeMs, ...fileTimes];
	if (!times.every(time => time !== undefined)) return undefined;
	if (times.some(time => time >= since && time <= Date.now() + 1)) return 'changing';
	const names = listFolder(processFolder(account)).filter(name => name.endsWith('.json'));
	return [...names, ...fileTimes].join() || 'none';
}
