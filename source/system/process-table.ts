import {execFileSync} from 'node:child_process';
import {errorCode} from '../errors.js';
import {attempt} from './files.js';

const known = new Map<number, string>();

function exists(pid: number): boolean {
	try {
		return process.kill(pid, 0);
	} catch (error) {
		return errorCode(error) === 'EPERM';
	}
}

/** When a process started, on systems with no /proc. `ps` is asked once for as long as the pid is seen to exist. */
export function startTimeByPs(pid: number): string | undefined {
	if (!exists(pid)) {
		known.delete(pid);
		return undefined;
	}
	if (!known.has(pid)) {
		const env = {PATH: '/bin:/usr/bin', LC_ALL: 'C', TZ: 'UTC'};
		const row = attempt(() => execFileSync('ps', ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)], {env}));
		const [state, ...time] = String(row ?? 'Z')
			.trim()
			.split(/\s+/);
		if (!state?.startsWith('Z')) known.set(pid, time.join('.').replaceAll(':', '.'));
	}
	return known.get(pid);
}
