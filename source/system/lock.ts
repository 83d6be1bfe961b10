import {closeSync, openSync, readdirSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {ForklineError} from '../errors.js';
import {adviseIfDown} from './computer.js';
import {listFolder, makeFolder} from './files.js';
import {newId} from './ids.js';
import {findOtherComputer, isAlive, isUnseen, type Process, thisProcess} from './process.js';
import {pause, waitUntil} from './wait.js';

const longestWait = 30_000;

function makeTicket({pid, started, namespace, computer}: Process): string {
	const place = [newId(), computer?.name.replaceAll('_', '+'), computer?.id, computer?.bootedAt].join('~');
	return [pid, started, place, namespace].filter(part => part !== undefined).join('_');
}

function parseTicket(ticket: string): Process {
	const [pid, started = '', place = '', ...namespace] = ticket.split('_');
	const [, name, id, bootedAt] = place.replaceAll('+', '_').split('~');
	const computer = name ? {name, id: id || undefined, bootedAt: Number(bootedAt) || undefined} : undefined;
	return {pid: Number(pid), started, namespace: namespace.join('_') || undefined, computer};
}

/** The next step for someone who finds the lock taken. Its holder may be on a computer that has crashed. */
export function adviseOnLock(folder: string, usual = 'wait for it to end, then try again'): string {
	const computer = listFolder(folder).flatMap(ticket => findOtherComputer(parseTicket(ticket)) ?? [])[0];
	return computer ? `it runs on the computer ${computer}, so wait for it; ${adviseIfDown(computer)}` : usual;
}

function busyError(folder: string): ForklineError {
	const unseen = listFolder(folder).find(ticket => isUnseen(parseTicket(ticket)));
	if (unseen && !findOtherComputer(parseTicket(unseen))) {
		return new ForklineError(
			'busy',
			'a Forkline process that this sandbox or container cannot see has held the store for 30 seconds',
			`run the command outside it; if that process has ended, remove ${join(folder, unseen)}`,
		);
	}
	return new ForklineError(
		'busy',
		'another Forkline process has held the store for 30 seconds',
		adviseOnLock(folder, `try again; the name of the file in ${folder} starts with that process's id`),
	);
}

/**
 * Returns a function that releases the lock, or nothing if another process holds it.
 * Each contender puts a ticket named after its process in the folder, and holds the lock if it then sees no
 * other live ticket. No two tickets share a name, so clearing away a dead one can never remove a live one.
 */
export function tryLock(folder: string): (() => void) | undefined {
	const ticket = makeTicket(thisProcess());
	const release = () => rmSync(join(folder, ticket), {force: true});
	makeFolder(folder);
	closeSync(openSync(join(folder, ticket), 'wx', 0o600));
	for (const other of readdirSync(folder)) {
		if (other === ticket) continue;
		if (isAlive(parseTicket(other))) {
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
	if (!release) throw busyError(folder);
	try {
		return await step();
	} finally {
		release();
	}
}
