import {createHash} from 'node:crypto';
import {lstatSync, readlinkSync} from 'node:fs';
import {join} from 'node:path';
import {explain} from '../errors.js';
import {attempt, readRange} from '../system/files.js';
import {fail, type Result, succeed} from '../system/result.js';
import {findCheckout} from './checkout.js';
import {gitLines} from './git.js';
import {readStatus} from './status.js';

export type DirtyFile = {path: string; status: string; fingerprint: string};

export type Snapshot = {
	worktree: string;
	branch: string | null;
	head: string | null;
	upstream: string | null;
	rootCommits: string[];
	recentCommits: string[];
	dirty: DirtyFile[];
};

const largestHashed = 8 * 1024 * 1024;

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

/** The state of the worktree that a folder is in; nothing outside git. It throws if git fails. */
export async function takeSnapshot(cwd: string): Promise<Snapshot | undefined> {
	const worktree = findCheckout(cwd)?.top;
	if (!worktree) return undefined;
	// With `--ignore-missing`, a branch that has no commits gives empty lists. Reading the status notices a damaged one.
	const [status, rootCommits, recentCommits] = await Promise.all([
		readStatus(worktree),
		gitLines(worktree, ['rev-list', '--ignore-missing', '--max-parents=0', 'HEAD', '--']),
		gitLines(worktree, ['log', '--ignore-missing', '-5', '--format=%h %s', 'HEAD', '--']),
	]);
	const dirty = status.dirty.map(file => ({...file, fingerprint: fingerprintFile(join(worktree, file.path))}));
	return {...status, worktree, rootCommits, recentCommits, dirty};
}

/** The same, for a caller that goes on when git fails. */
export async function tryTakeSnapshot(cwd: string): Promise<Result<Snapshot | undefined>> {
	try {
		return succeed(await takeSnapshot(cwd));
	} catch (error) {
		return fail(explain(error).message);
	}
}
