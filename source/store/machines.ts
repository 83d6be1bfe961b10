// The other machines of a project, and what tells this machine from them.

import {hostname} from 'node:os';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError, usageError} from '../errors.js';
import {hint, step} from '../hints.js';
import {readJson, tryStat, writeWhole} from '../system/files.js';
import {stateHome} from '../system/home.js';
import {idSchema, newId} from '../system/ids.js';
import {withLock} from '../system/lock.js';
import {createStore, exclusively, type Project, refuseNewerFormat} from './project.js';

/** What `--machine` calls the machine that the command is typed on. */
export const thisMachine = 'here';

/** A name stands before a colon, in commands and on the screen. */
const namePattern = /^[a-z0-9][\w.-]{0,31}$/i;

export function checkMachineName(name: string): void {
	if (name.toLowerCase() === thisMachine) throw usageError(`"${name}" means this machine`, 'choose another name');
	if (namePattern.test(name)) return;
	const hint = 'use up to 32 letters, digits, dots, dashes and underscores, and start with a letter or a digit';
	throw usageError(`"${name}" cannot be the name of a machine`, hint);
}

/** Each side has its own name for the other, so records use the `id` of a state folder. The `label` is its host name. */
export const identitySchema = z.object({id: idSchema, label: z.string().check(z.maxLength(255))});
export type Identity = z.infer<typeof identitySchema>;

/**
 * Where Forkline is looked for on another machine, in this order. A login shell has the user's PATH and keys. A version
 * manager such as nvm may add to it only in an interactive one. `plain` is what `ssh host forkline` does.
 */
export const remoteShells = ['login', 'interactive-login', 'interactive', 'plain'] as const;
export type RemoteShell = (typeof remoteShells)[number];

/** `path` is the project's folder there, and `id` the machine's own, as `machine add` saw it. No `shell` means the first. */
const machineSchema = z.object({
	name: z.string(),
	destination: z.string(),
	path: z.string(),
	id: idSchema,
	shell: z.optional(z.enum(remoteShells)),
});
export type Machine = z.infer<typeof machineSchema>;

const versionSchema = z.object({v: z.number()});

type Stored = Pick<Project, 'store'>;

const machinesPath = ({store}: Stored) => join(store, 'machines.json');
const identityPath = () => join(stateHome(), 'machine.json');

export function readMachines(project: Stored): Machine[] {
	const path = machinesPath(project);
	if (!tryStat(path)) return [];
	refuseNewerFormat(path, readJson(path, versionSchema)?.v ?? 1);
	const file = readJson(path, z.object({machines: z.array(machineSchema)}));
	if (file) return file.machines;
	throw new ForklineError('damaged', `${path} cannot be read`, 'remove that file, then add the machines again');
}

export function findMachine(project: Project, name: string): Machine {
	const machine = readMachines(project).find(each => each.name === name);
	if (machine) return machine;
	throw new ForklineError('not-found', `this project has no machine "${name}"`, hint`run ${step('machine list')}`);
}

const writeMachines = (project: Stored, machines: Machine[]) =>
	writeWhole(machinesPath(project), JSON.stringify({v: 1, machines}), {durable: true});

export async function changeMachines(project: Project, change: (machines: Machine[]) => Machine[]): Promise<void> {
	createStore(project);
	await exclusively(project, 'machines', () => writeMachines(project, change(readMachines(project))));
}

/** Adds one store's machines to another's. Where both have a name or a machine, the second store's entry stands. */
export function mergeMachines(from: string, into: string): void {
	const kept = readMachines({store: into});
	const isNew = (machine: Machine) => !kept.some(({name, id}) => name === machine.name || id === machine.id);
	const added = readMachines({store: from}).filter(isNew);
	if (added.length > 0) writeMachines({store: into}, [...kept, ...added]);
}

/** Reads `<machine>:<name>`. Any other text, even one with a colon, names something on this machine. */
export function splitAddress(project: Project, address: string): {machine?: Machine; name: string} {
	const colon = address.indexOf(':');
	const machine = colon > 0 ? readMachines(project).find(({name}) => name === address.slice(0, colon)) : undefined;
	return machine ? {machine, name: address.slice(colon + 1)} : {name: address};
}

/** Nothing, until this machine has spoken to another. */
export const readOwnId = () => readJson(identityPath(), z.object({id: idSchema}))?.id;

export async function ownIdentity(): Promise<Identity> {
	function makeId(): string {
		const id = readOwnId() ?? newId();
		writeWhole(identityPath(), JSON.stringify({v: 1, id}), {durable: true});
		return id;
	}
	return {id: readOwnId() ?? (await withLock(join(stateHome(), 'locks', 'machine'), makeId)), label: hostname()};
}
