import * as z from 'zod/mini';
import {errorCode, unseenError} from '../errors.js';
import {
	type Computer,
	computerSchema,
	isAnotherComputer,
	isDown,
	markUp,
	onOtherComputer,
	thisComputer,
} from './computer.js';
import {attempt, listFolder, readText} from './files.js';
import {canSeeInto, hasOwnProc, isInOutermostNamespace, isSandboxed, readNamespace} from './namespace.js';
import {runSync} from './run.js';

const startTimes = new Map<number, string>();

function pidExists(pid: number): boolean {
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

/** A pid can be reused, so a process is known by its pid and its start time together. The pid holds in one namespace of one computer. */
export const processSchema = z.object({
	pid: z.int().check(z.positive()),
	started: z.string(),
	namespace: z.optional(z.string()),
	computer: z.optional(computerSchema),
});
export type Process = z.infer<typeof processSchema>;

const bootId = readText('/proc/sys/kernel/random/boot_id')?.slice(0, 8);

/** The fields that follow the program's name, which is in brackets and may itself hold spaces. */
function readStatFields(pid: number | 'self'): string[] | undefined {
	const stat = readText(`/proc/${pid}/stat`);
	return stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
}

function startTimeByProc(pid: number | 'self'): string | undefined {
	const fields = readStatFields(pid);
	if (!fields) return undefined;
	const isZombie = fields[0] === 'Z';
	const ticksSinceBoot = fields[19];
	return isZombie ? undefined : `${bootId}.${ticksSinceBoot}`;
}

function describeProcess(pid: number, started: string): Process {
	return {pid, started, namespace: readNamespace(), computer: thisComputer()};
}

export function findProcess(pid: number): Process | undefined {
	const started = bootId ? startTimeByProc(pid) : startTimeByPs(pid);
	return started === undefined ? undefined : describeProcess(pid, started);
}

/** A process that has just been started. One that has already ended has no start time, and is never taken for alive. */
export const startedProcess = (pid: number) => findProcess(pid) ?? describeProcess(pid, '');

export function thisProcess(): Process {
	markUp();
	const started = bootId ? startTimeByProc('self') : startTimeByPs(process.pid);
	return describeProcess(process.pid, started ?? '');
}

export const isSameProcess = (one?: Process, other?: Process) =>
	one !== undefined && one.pid === other?.pid && one.started === other.started;

/** The pid that a process has here; or that it has ended; or that nothing can be told from here. */
type Lookup = number | 'ended' | 'unseen';

function lookByPs({pid, started, namespace}: Process): Lookup {
	// It ran in a Linux container that shares the store.
	if (namespace) return 'unseen';
	const found = startTimeByPs(pid);
	if (found === started) return pid;
	// A sandbox may forbid `ps`.
	return found === undefined && isSandboxed() && pidExists(pid) ? 'unseen' : 'ended';
}

/** The last pid on this line is the one that the process has in its own namespace. */
const readInnerPid = (pid: number) => Number(/^NSpid:.*\t(\d+)$/m.exec(readText(`/proc/${pid}/status`) ?? '')?.[1]);

/** A process of a namespace within this one shows here under another pid. */
function searchProc(known: Process): number | undefined {
	const pids = listFolder('/proc').map(Number).filter(Number.isInteger);
	return pids.find(pid => startTimeByProc(pid) === known.started && readInnerPid(pid) === known.pid);
}

const ticksIn = (started = '') => Number(started.split('.')[1]);

/** A record with no namespace is taken for this container's own if it is younger than the container. */
function wouldShowHere({started, namespace}: Process): boolean {
	if (namespace) return namespace === readNamespace() || canSeeInto(namespace);
	if (isInOutermostNamespace || !readNamespace()) return true;
	return !isSandboxed() && ticksIn(started) >= ticksIn(startTimeByProc(1));
}

const timeByPs = /^\w{3}\.\w{3}\.\d/;

function lookByProc(known: Process): Lookup {
	const {pid, started, namespace} = known;
	// It ran on a Mac, and this is a container there.
	if (timeByPs.test(started) && !isInOutermostNamespace) return 'unseen';
	if (!started.startsWith(`${bootId}.`)) return 'ended';
	const isNeighbour = (namespace === undefined || namespace === readNamespace()) && hasOwnProc();
	if (isNeighbour && startTimeByProc(pid) === started) return pid;
	const found = isNeighbour ? undefined : searchProc(known);
	if (found) return hasOwnProc() ? found : 'unseen';
	return wouldShowHere(known) ? 'ended' : 'unseen';
}

/** The computer that a process ran on, if that is not this one. An older record names it only in its namespace. */
function findForeignComputer({started, namespace, computer}: Process): Computer | undefined {
	if (bootId && started.startsWith(`${bootId}.`)) return undefined;
	const name = namespace?.split('@')[1];
	const known = computer ?? (name ? {name} : undefined);
	const ticksPerSecond = 100;
	return known && isAnotherComputer(known, ticksIn(started) / ticksPerSecond || undefined) ? known : undefined;
}

function lookFor(known: Process): Lookup {
	const foreign = findForeignComputer(known);
	if (foreign) return isDown(foreign) ? 'ended' : 'unseen';
	return bootId ? lookByProc(known) : lookByPs(known);
}

/** The name of the other computer that a process may still run on. Its pid, its tmux and its terminal mean nothing here. */
export function findOtherComputer(known: Process | undefined): string | undefined {
	const foreign = known && findForeignComputer(known);
	return foreign && !isDown(foreign) ? foreign.name : undefined;
}

export const isOfOtherComputer = (known?: Process) => known !== undefined && findForeignComputer(known) !== undefined;

/** It has not ended, and is not on another computer. */
export const isAliveHere = (known: Process) => isAlive(known) && !findOtherComputer(known);

/** A process that cannot be seen from here counts as alive, since nothing says that it has ended. */
export const isAlive = (known: Process) => lookFor(known) !== 'ended';

/** It runs, or ran, beyond this sandbox, container or computer. */
export const isUnseen = (known: Process) => lookFor(known) === 'unseen';

function findPidToSignal(known: Process): number | undefined {
	const computer = findOtherComputer(known);
	if (computer) throw onOtherComputer(`process ${known.pid}`, computer, 'it cannot be stopped from here');
	const lookup = lookFor(known);
	if (lookup === 'unseen') throw unseenError(known.pid);
	return lookup === 'ended' ? undefined : lookup;
}

/** Signals the process only if it is still the one that was recorded. It refuses if that cannot be seen. */
export function signal(known: Process, name: NodeJS.Signals): void {
	const pid = findPidToSignal(known);
	try {
		if (pid) process.kill(pid, name);
	} catch (error) {
		if (errorCode(error) !== 'ESRCH') throw error;
	}
}

/** The same for a process that leads a group, and all that it started. */
export function signalGroup(leader: Process, name: NodeJS.Signals): void {
	const pid = findPidToSignal(leader);
	if (pid) attempt(() => process.kill(-pid, name));
}

/** A process's arguments. With no /proc they are split at spaces, since `ps` does not quote them. */
export function readCommandLine(pid: number): string[] {
	const own = readText(`/proc/${pid}/cmdline`);
	if (own !== undefined) return own.split('\0');
	const listed = runSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], {action: 'arguments'});
	return listed.ok ? listed.value.trim().split(' ') : [];
}

export function readParentPid(pid: number): number | undefined {
	const fields = readStatFields(pid);
	if (fields) return Number(fields[1]) || undefined;
	const listed = runSync('ps', ['-o', 'ppid=', '-p', String(pid)], {action: 'find a parent process'});
	return listed.ok ? Number(listed.value) || undefined : undefined;
}
