import {closeSync, openSync, readdirSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {ForklineError} from '../errors.js';
import {makeFolder} from './files.js';
import {newId} from './ids.js';
import {isAlive, thisProcess} from './process.js';
import {pause, waitUntil} from './wait.js';

const longestWait = 30_000;

/**
 * Returns a function that releases the lock, or nothing if another process holds it.
 * Each contender puts a ticket named after its process in the folder, and holds the lock if it then sees no
 * other live ticket. No two tickets share a name, so clearing away a dead one can never remove a live one.
 */
export function tryLock(folder: string): (() => void) | undefined {
	const {pid, started} = thisProcess();
	const ticket = `${pid}_${started}_${newId()}`;
	const release = () => rmSync(join(folder, ticket), {force: true});
	makeFolder(folder);
	closeSync(openSync(join(folder, ticket), 'wx', 0o600));
	for (const other of readdirSync(folder)) {
		if (other === ticket) continue;
		const [otherPid, otherStarted = ''] = other.split('_');
		if (isAlive({pid: Number(otherPid), started: otherStarted})) {
			release();
			return undefined;
		}
		rmSync(join(folder, other), {force: true});
	}
	return release;
}

async function tryLockOrPause(folder: string): Promise<(() => void) | undefined> {
	const release = tryLock(folder);
	// A random pause keeps two contenders from turning each other away for ever.
	if (!release) await pause(Math.random() * 15);
	return release;
}

/** Waits for the lock, runs the step, and releases the lock. */
export async function withLock<T>(folder: string, step: () => T | Promise<T>): Promise<T> {
	const release = await waitUntil(() => tryLockOrPause(folder), longestWait, 0);
	if (!release) {
		throw new ForklineError(
			'busy',
			'another Forkline process has held the store for 30 seconds',
			`try again; the name of the file in ${folder} starts with that process's id`,
		);
	}
	try {
		return await step();
	} finally {
		release();
	}
}
