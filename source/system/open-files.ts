import {readlinkSync} from 'node:fs';
import {attempt, listFolder, tryStat} from './files.js';
import {readParentPid} from './process.js';
import {run} from './run.js';

async function listByLsof(pid: number): Promise<string[]> {
	const options = {action: 'list open files', env: {PATH: '/bin:/usr/bin:/usr/sbin', LC_ALL: 'en_US.UTF-8'}};
	const children = await run('pgrep', ['-P', String(pid)], options);
	const pids = [pid, ...((children.ok && children.value.match(/\d+/g)) || [])];
	const listed = await run('lsof', ['-nPw', '-Fn', '-p', pids.join()], options);
	return listed.ok ? (listed.value.match(/(?<=^n)\/.*/gm) ?? []) : [];
}

/** The files that a process and its children have open, as far as they can be seen. */
export async function listOpenFiles(pid: number): Promise<string[]> {
	if (!tryStat('/proc/self/fd')) return listByLsof(pid);
	const pids = listFolder('/proc').map(Number);
	return pids
		.filter(each => each === pid || (each > 0 && readParentPid(each) === pid))
		.flatMap(each => listFolder(`/proc/${each}/fd`).map(name => `/proc/${each}/fd/${name}`))
		.flatMap(link => attempt(() => readlinkSync(link)) ?? []);
}
