// The socket through which every ssh of Forkline's shares one connection to a machine.
import {createHash} from 'node:crypto';
import {lstatSync} from 'node:fs';
import {hostname} from 'node:os';
import {join} from 'node:path';
import {ForklineError} from '../errors.js';
import {makeFolder, remove, tryStat} from '../system/files.js';
import {stateHome} from '../system/home.js';
import {run} from '../system/run.js';

/** A socket's path has at most 103 bytes on macOS. Its name takes 17 of them, and ssh adds 17 while it makes one. */
const longestFolder = 69;

/** ssh gives a meaning to spaces, quotes, `%` and `$` in a path. */
const isUsable = (folder: string) => folder.length <= longestFolder && /^[\w./@+-]+$/.test(folder);

function makePrivateFolder(): string {
	const own = join(stateHome(), 'ssh');
	const folder = isUsable(own) ? own : `/tmp/forkline-ssh-${process.getuid?.()}`;
	makeFolder(folder);
	const stat = lstatSync(folder);
	if (stat.isDirectory() && stat.uid === process.getuid?.() && (stat.mode & 0o077) === 0) return folder;
	throw new ForklineError(
		'permission',
		`${folder} is not a private folder of yours, so it cannot hold ssh's connections`,
		'remove it, then try again',
	);
}

/** Several machines may share a home folder, and several state folders the one in /tmp. */
export function socketPath(destination: string): string {
	const key = createHash('sha256').update([hostname(), stateHome(), destination].join('\n'));
	return join(makePrivateFolder(), key.digest('hex').slice(0, 16));
}

export const hasSocket = (destination: string) => tryStat(socketPath(destination)) !== undefined;

function tellConnection(destination: string, command: 'check' | 'stop') {
	const args = ['-o', `ControlPath=${socketPath(destination)}`, '-O', command, '--', destination];
	return run('ssh', args, {action: `${command} a shared connection`, timeout: 3000});
}

/** ssh replaces the socket of a connection that has died, but waits for ever on one whose process hangs. */
export async function dropIfHung(destination: string): Promise<boolean> {
	if (!hasSocket(destination)) return false;
	const check = await tellConnection(destination, 'check');
	const isHung = !check.ok && check.kind === 'timed-out';
	if (isHung) remove(socketPath(destination));
	return isHung;
}

/** The connection ends once nothing uses it any more. */
export async function releaseConnection(destination: string): Promise<void> {
	if (hasSocket(destination)) await tellConnection(destination, 'stop');
}
