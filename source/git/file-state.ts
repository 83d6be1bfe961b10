// Tells whether a file that is dirty already has changed again, which git's status does not.
import {createHash} from 'node:crypto';
import {lstatSync, readlinkSync, type Stats} from 'node:fs';
import {dirname, join, resolve} from 'node:path';
import {explain, ForklineError} from '../errors.js';
import {attempt, readRange, tryStat} from '../system/files.js';
import {findCheckout} from './checkout.js';
import {type ChangedFile, readStatus} from './status.js';

type FileState = {
	fingerprint: string;
	/** What the fingerprint misses: a file's mode, or all that is in a submodule or a nested repository. */
	detail?: string;
	/** Why git could not be asked about a submodule or a nested repository. */
	gitFailure?: string;
};

export type DirtyFile = ChangedFile & FileState;

export const largestHashed = 8 * 1024 * 1024;

export const digest = (content: string | Uint8Array) => createHash('sha256').update(content).digest('hex').slice(0, 16);

/** Changes when the file's content does, so that a second edit to a dirty file shows. A large file is judged by its time. */
export function fingerprintFile(path: string): string {
	const stat = attempt(() => lstatSync(path));
	if (!stat) return 'absent';
	if (stat.isSymbolicLink()) return digest(readlinkSync(path));
	const isHashed = stat.isFile() && stat.size <= largestHashed;
	const content = isHashed ? attempt(() => readRange(path, 0, stat.size)) : undefined;
	return digest(content ?? `${stat.size} ${stat.mtimeMs}`);
}

function describeFile(stat: Stats): string {
	if (stat.isSymbolicLink()) return 'link';
	const kind = stat.mode & 0o100 ? 'executable' : 'file';
	// A program can put a file's modification time back, but not its change time.
	return stat.size > largestHashed ? `${kind} ${stat.ctimeMs}` : kind;
}

/** Whether a path is a submodule or a nested repository. A worktree that is kept inside its checkout is other work. */
export function isInnerRepository(top: string, path: string): boolean {
	const folder = resolve(top, path);
	if (!attempt(() => lstatSync(folder))?.isDirectory()) return false;
	const inner = findCheckout(folder);
	return inner?.top === folder && inner.shared !== findCheckout(top)?.shared;
}

/** What identifies a file's state. A folder's own time says nothing of what is in it. */
function identify({fingerprint, detail}: FileState): string | undefined {
	return detail?.startsWith('folder') ? detail : `${fingerprint} ${detail}`;
}

/** An inner repository's commit if it is clean; else a digest of that commit and of its dirty files, at any depth. */
export async function identifyInnerRepository(folder: string): Promise<string> {
	const {head, dirty} = await readStatus(folder);
	if (head && dirty.length === 0) return head;
	const files = await readDirtyFiles(folder, dirty);
	const failure = files.find(file => file.gitFailure)?.gitFailure;
	if (failure) throw new ForklineError('git-failed', failure, `mend what git names in ${folder}, then try again`);
	return digest(JSON.stringify([head, files.map(file => `${file.path} ${identify(file)}`).sort()]));
}

/** Git is asked only about a submodule or a nested repository. */
export async function readFileState(top: string, path: string): Promise<FileState> {
	const full = resolve(top, path);
	const fingerprint = fingerprintFile(full);
	const stat = attempt(() => lstatSync(full));
	if (!stat) return {fingerprint, detail: 'absent'};
	if (!stat.isDirectory()) return {fingerprint, detail: describeFile(stat)};
	if (!isInnerRepository(top, path)) return {fingerprint, detail: 'folder'};
	try {
		return {fingerprint, detail: `folder ${await identifyInnerRepository(full)}`};
	} catch (error) {
		return {fingerprint, gitFailure: explain(error).message};
	}
}

export async function readDirtyFiles(top: string, changed: ChangedFile[]): Promise<DirtyFile[]> {
	const files: DirtyFile[] = [];
	for (const {path, status} of changed) files.push({path, status, ...(await readFileState(top, path))});
	return files;
}

/** Where a state has no detail, as in older sidecars, only the fingerprints can be compared. */
export function isSameState(one: FileState, other: FileState): boolean {
	if (one.detail && other.detail) return identify(one) === identify(other);
	return one.fingerprint === other.fingerprint;
}

/** Whether an inner repository has a dirty file that was written after a time, at any depth. */
export async function hasLaterEdit(folder: string, time: number): Promise<boolean> {
	for (const {path} of (await readStatus(folder)).dirty) {
		const full = join(folder, path);
		const writtenAt = Math.floor(attempt(() => lstatSync(full))?.mtimeMs ?? 0);
		if (isInnerRepository(folder, path) ? await hasLaterEdit(full, time) : writtenAt > time) return true;
	}
	return false;
}

/** A deleted file shows in the time of its folder. */
export function readChangeTime(path: string): number {
	const stat = tryStat(path) ?? tryStat(dirname(path));
	return stat?.mtimeMs ?? Number.POSITIVE_INFINITY;
}
