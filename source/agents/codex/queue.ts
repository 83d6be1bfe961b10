import {readlinkSync} from 'node:fs';
import type {Session} from '../../model/sessions/session.js';
import {attempt, listFolder, tryStat} from '../../system/files.js';
import {readParentPid} from '../../system/process.js';
import {run} from '../../system/run.js';
import type {Queued} from '../agent.js';
import {findProgram, requireEnvironment} from './accounts.js';
import {find} from './transcript/paths.js';
import {isHeadless, readHeaderStart} from './transcript/records.js';

async function listByLsof(pid: number): Promise<string[]> {
	const options = {action: 'list open files', env: {PATH: '/bin:/usr/bin:/usr/sbin', LC_ALL: 'en_US.UTF-8'}};
	const children = await run('pgrep', ['-P', String(pid)], options);
	const pids = [pid, ...((children.ok && children.value.match(/\d+/g)) || [])];
	const listed = await run('lsof', ['-nPw', '-Fn', '-p', pids.join()], options);
	return listed.ok ? (listed.value.match(/(?<=^n)\/.*/gm) ?? []) : [];
}

/** The files that a process and its children have open, as far as they can be seen. */
async function listOpenFiles(pid: number): Promise<string[]> {
	if (!tryStat('/proc/self/fd')) return listByLsof(pid);
	const pids = listFolder('/proc').map(Number);
	return pids
		.filter(each => each === pid || (each > 0 && readParentPid(each) === pid))
		.flatMap(each => listFolder(`/proc/${each}/fd`).map(name => `/proc/${each}/fd/${name}`))
		.flatMap(link => attempt(() => readlinkSync(link)) ?? []);
}

/** Codex looks at its queue every ten seconds, and at the end of a turn. */
export async function add(session: Session, conversation: string, text: string): Promise<Queued> {
	const args = ['queue', `--thread=${conversation}`, `--message=${text}`];
	const result = await run(findProgram(), args, {action: 'queue', env: requireEnvironment(session)});
	if (result.ok) return {kind: 'added'};
	// Warnings come before the error.
	const reason = result.reason.split('\n').findLast(line => /^error/i.test(line)) ?? result.reason;
	const hasRefused = result.kind === 'not-started' || result.exitCode !== undefined;
	return {kind: hasRefused ? 'refused' : 'unknown', reason};
}

/** No hook tells of `/new`, `/fork` or `/resume` before the next prompt. But Codex locks each conversation that it opens. */
export async function hasMovedOn({run, conversations, account}: Session, since: number): Promise<boolean> {
	const files = run?.process ? await listOpenFiles(run.process.pid) : [];
	return files.some(path => {
		const id = /\/thread-writer-locks\/([0-9a-f-]{36})\.lock$/.exec(path)?.[1];
		if (!id || id === conversations[0]?.id || (tryStat(path)?.mtimeMs ?? 0) <= since) return false;
		const rollout = find({id}, account);
		const header = rollout && readHeaderStart(rollout);
		return !header || !isHeadless(header);
	});
}
