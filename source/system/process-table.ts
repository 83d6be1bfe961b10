import {errorCode} from '../errors.js';
import {runSync} from './run.js';

const startTimes = new Map<number, string>();

export function pidExists(pid: number): boolean {
	try {
		// Signal 0 sends nothing.
		return process.kill(pid, 0);
	} catch (error) {
		return errorCode(error) === 'EPERM';
	}
}

function askPsForStartTime(pid: number): string | undefined {
	const env = {PATH: '/bin:/usr/bin', LC_ALL: 'C', TZ: 'UTC'};
	const row = runSync('ps', ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)], {action: 'read a start time', env});
	// `ps` fails when the process has just ended.
	if (!row.ok) return undefined;
	const [state, ...time] = row.value.trim().split(/\s+/);
	const isZombie = state?.startsWith('Z');
	return isZombie ? undefined : time.join('.').replaceAll(':', '.');
}

/** When a process started, on systems with no /proc. `ps` is asked once for as long as the pid is seen to exist. */
export function startTimeByPs(pid: number): string | undefined {
	if (!pidExists(pid)) {
		startTimes.delete(pid);
		return undefined;
	}
	const started = startTimes.get(pid) ?? askPsForStartTime(pid);
	if (started !== undefined) startTimes.set(pid, started);
	return started;
}
