// Several computers may share one home folder, and with it the store. None of them can see another's processes.
import {statfsSync} from 'node:fs';
import {hostname, uptime} from 'node:os';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError, usageError} from '../errors.js';
import {attempt, readText, remove, tryStat, writeWhole} from './files.js';
import {stateHome} from './home.js';
import {runSync} from './run.js';

/** Neither `name` nor `id` is enough: a laptop's name follows its network, and clones of one image share their id. */
export const computerSchema = z.object({
	name: z.string(),
	id: z.optional(z.string()),
	/** In seconds since 1970. */
	bootedAt: z.optional(z.number()),
});
export type Computer = z.infer<typeof computerSchema>;

export const computerName = (name = hostname()) => name.replace(/[^\w.-]/g, '-');

function readId(): string | undefined {
	if (process.platform !== 'darwin') return /^[\da-f]{12}/.exec(readText('/etc/machine-id') ?? '')?.[0];
	const listed = runSync('/usr/sbin/ioreg', ['-rd1', '-c', 'IOPlatformExpertDevice'], {action: 'identify this Mac'});
	return listed.ok ? /"IOPlatformUUID" = "[^"]*-(\w{12})"/.exec(listed.value)?.[1] : undefined;
}

let own: Omit<Computer, 'name'> | undefined;

export function thisComputer(): Computer {
	own ??= {id: readId(), bootedAt: attempt(() => Math.round(Date.now() / 1000 - uptime()))};
	return {name: computerName(), ...own};
}

/** Linux's numbers for NFS, SMB, CIFS, SMB2, AFS, kAFS, Ceph, Lustre, GPFS and BeeGFS. */
const networkFileSystems = [
	0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x5346414f, 0x6b414653, 0xc36400, 0xbd00bd0, 0x47504653, 0x19830326,
];

const isStoreOnNetwork = () => networkFileSystems.includes(attempt(() => statfsSync(stateHome()).type) ?? 0);

/**
 * Whether a process that is not of this boot is of another computer, and not of an earlier boot of this one.
 * `afterBoot` is how many seconds after its computer's boot it started, where that is known.
 */
export function isAnotherComputer({name, id, bootedAt}: Computer, afterBoot?: number): boolean {
	// A Mac's id costs a process.
	if (process.platform === 'darwin' && name === computerName()) return false;
	const here = thisComputer();
	if (id && here.id && id !== here.id) return true;
	if (name === here.name) return false;
	// It is this computer under an earlier name, or a clone. Only a clone can start a process during this boot.
	const startedAt = bootedAt !== undefined && afterBoot !== undefined ? bootedAt + afterBoot : 0;
	return startedAt > (here.bootedAt ?? Number.POSITIVE_INFINITY) || isStoreOnNetwork();
}

const downMark = (name: string) => join(stateHome(), 'down', `${computerName(name)}.json`);

/** The user has said that it is down, so all its processes have ended. */
export const isDown = ({name}: Computer) => tryStat(downMark(name)) !== undefined;

export function markDown(name: string): void {
	if (computerName(name) === computerName()) throw usageError(`${name} is this computer`, 'name the one that is down');
	writeWhole(downMark(name), JSON.stringify({v: 1}));
}

/** Forkline runs here, so this computer is not down, whatever was said of it. */
export const markUp = () => attempt(() => remove(downMark(computerName())));

export const adviseIfDown = (name: string) => `if ${name} is down, run \`forkline doctor --down ${name}\``;

export const onOtherComputer = (subject: string, name: string, consequence: string) =>
	new ForklineError(
		'elsewhere',
		`${subject} is on the computer ${name}, so ${consequence}`,
		`run the command there; ${adviseIfDown(name)}`,
	);
