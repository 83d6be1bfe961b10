import {closeSync, openSync, readdirSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {ForklineError} from '../errors.js';
import {makeFolder} from './files.js';
import {newId} from './ids.js';
import {isAlive, thisProcess} from './process.js';
import {pause, waitUntil} from './wait.js';

const patience = 30_000;

/**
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

export async function withLock<T>(folder: string, step: () => T | Promise<T>): Promise<T> {
	// A random pause keeps two contenders from turning each other away for ever.
	const release = await waitUntil(
		() => tryLock(folder) ?? pause(Math.random() * 15).then(() => undefined),
		patience,
		0,
	);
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
