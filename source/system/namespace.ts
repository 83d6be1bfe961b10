// Where this process runs, as far as that limits which other processes it can see.
import {readlinkSync} from 'node:fs';
import {attempt, readText} from './files.js';

/** Linux gives the machine's own pid namespace this number. Every process can be seen from there. */
const outermost = '4026531836';

const ownNumber = attempt(() => readlinkSync('/proc/self/ns/pid'))?.replace(/\D/g, '');

export const isInOutermostNamespace = ownNumber === outermost;

let ownNamespace: string | undefined;

/** This process's pid namespace, as `number@hostname`. Nothing on a system that has none. */
export function readNamespace(): string | undefined {
	ownNamespace ??= ownNumber && `${ownNumber}@${readText('/proc/sys/kernel/hostname')?.trim()}`;
	return ownNamespace;
}

/** A sandbox may keep the /proc of the system around it, whose pids are not its own. */
export const hasOwnProc = () =>
	isInOutermostNamespace || attempt(() => readlinkSync('/proc/self')) === `${process.pid}`;

/** A sandbox lays its own /proc over the system's. A container starts from nothing, and has only one. */
function isProcCovered(): boolean {
	const mounts = readText('/proc/self/mountinfo')?.split('\n') ?? [];
	return mounts.filter(mount => mount.split(' ')[4] === '/proc').length > 1;
}

function detectSandbox(): boolean {
	if (isInOutermostNamespace) return false;
	// Claude Code's sandbox sets this variable. On macOS there is no other sign of it.
	if (process.env.SANDBOX_RUNTIME) return true;
	if (!ownNumber) return false;
	return !hasOwnProc() || isProcCovered() || readText('/proc/1/comm') === 'bwrap\n';
}

let sandboxed: boolean | undefined;

/** Whether this runs in a sandbox within a machine or a container. A container alone is not one. */
export function isSandboxed(): boolean {
	sandboxed ??= detectSandbox();
	return sandboxed;
}

/** Whether a process of another namespace would show here if it were alive. */
export function canSeeInto(namespace: string): boolean {
	if (isInOutermostNamespace) return true;
	const [number, hostname] = namespace.split('@');
	// With this container's hostname, it is a sandbox in the container, or the container before a restart.
	const isInThisContainer = number !== outermost && hostname === readNamespace()?.split('@')[1];
	return isInThisContainer && !isSandboxed();
}
