import {createHash} from 'node:crypto';
import {lstatSync, readlinkSync} from 'node:fs';
import {join} from 'node:path';
import {attempt, readRange} from '../system/files.js';
import {findCheckout} from './checkout.js';
import {gitIn, gitLines} from './git.js';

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
	const content =
		stat.isFile() && stat.size <= largestHashed ? attempt(() => readRange(path, 0, stat.size)) : undefined;
	return digest(content ?? `${stat.size} ${stat.mtimeMs}`);
}

/** Forkline's own folder is never part of the work. */
export const outsideOwnFolder = ['--', '.', ':(exclude).forkline'];

/** Branch, HEAD and dirty files, in one call of git. */
export async function readStatus(top: string) {
	const flags = ['--porcelain=v2', '--branch', '-z', '--untracked-files=all', '--no-renames'];
	const entries = (await gitIn(top).raw(['status', ...flags, ...outsideOwnFolder])).split('\0');
	const header = (name: string) => {
		const value = entries.find(entry => entry.startsWith(`# branch.${name} `))?.split(' ')[2];
		return value === undefined || value === '(initial)' || value === '(detached)' ? null : value;
	};
	const dirty = entries.flatMap(entry => {
		const fields = entry.split(' ');
		const pathAt = {1: 8, u: 10, '?': 1}[fields[0] ?? ''];
		return pathAt ? [{path: fields.slice(pathAt).join(' '), status: pathAt === 1 ? '??' : (fields[1] ?? '')}] : [];
	});
	return {branch: header('head'), head: header('oid'), upstream: header('upstream'), dirty};
}

/** The state of the worktree that a folder is in; nothing outside git, or where git cannot say. */
export async function takeSnapshot(cwd: string): Promise<Snapshot | undefined> {
	const worktree = findCheckout(cwd)?.top;
	if (!worktree) return undefined;
	const [status, rootCommits = [], recentCommits = []] = await Promise.all([
		readStatus(worktree).catch(() => undefined),
		gitLines(worktree, ['rev-list', '--max-parents=0', 'HEAD', '--']),
		gitLines(worktree, ['log', '-5', '--no-show-signature', '--format=%h %s', 'HEAD', '--']),
	]);
	const dirty = status?.dirty.map(file => ({...file, fingerprint: fingerprintFile(join(worktree, file.path))}));
	return status && dirty && {...status, worktree, rootCommits, recentCommits, dirty};
}
