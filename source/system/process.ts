import * as z from 'zod/mini';
import {errorCode} from '../errors.js';
import {attempt, readText} from './files.js';
import {startTimeByPs} from './process-table.js';

/** A pid can be reused, so a process is known by its pid and its start time together. */
export const processSchema = z.object({pid: z.int().check(z.positive()), started: z.string()});
export type Process = z.infer<typeof processSchema>;

const bootId = readText('/proc/sys/kernel/random/boot_id')?.slice(0, 8);

function startTimeByProc(pid: number): string | undefined {
	const stat = readText(`/proc/${pid}/stat`);
	if (stat === undefined) return undefined;
	// The program's name comes first, in brackets, and may itself hold spaces.
	const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
	const isZombie = fields[0] === 'Z';
	const ticksSinceBoot = fields[19];
	return isZombie ? undefined : `${bootId}.${ticksSinceBoot}`;
}

export function findProcess(pid: number): Process | undefined {
	const started = bootId ? startTimeByProc(pid) : startTimeByPs(pid);
	return started === undefined ? undefined : {pid, started};
}

export const thisProcess = (): Process => findProcess(process.pid) ?? {pid: process.pid, started: ''};

export const isSameProcess = (one?: Process, other?: Process) =>
	one !== undefined && one.pid === other?.pid && one.started === other.started;

export const isAlive = (known: Process) => isSameProcess(known, findProcess(known.pid));

/** Signals the process only if it is still the one that was recorded. */
export function signal(known: Process, name: NodeJS.Signals): void {
	try {
		if (isAlive(known)) process.kill(known.pid, name);
	} catch (error) {
		if (errorCode(error) !== 'ESRCH') throw error;
	}
}

/** The same for a process that leads a group, and all that it started. */
export function signalGroup(leader: Process, name: NodeJS.Signals): void {
	if (isAlive(leader)) attempt(() => process.kill(-leader.pid, name));
}
