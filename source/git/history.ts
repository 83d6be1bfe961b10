// What a repository holds: its commits, what lies between two of them, and its files.
import {basename, dirname} from 'node:path';
import {tryStat} from '../system/files.js';
import {headCommit} from './branches.js';
import {isInRepository} from './checkout.js';
import {askGit, gitFailed, gitLines, gitOutput, runGit, splitLines} from './git.js';
import {outsideOwnFolder} from './status.js';

async function hasObject(top: string, hash: string, type: 'commit' | 'object'): Promise<boolean> {
	if (!isInRepository(top)) return false;
	return (await askGit(top, ['rev-parse', '--verify', '--quiet', `${hash}^{${type}}`])) !== undefined;
}

/** Whether a hash, whole or shortened, names anything in this repository. */
export const commitExists = (top: string, hash: string) => hasObject(top, hash, 'object');

/** Git has no exit code for a commit that it does not have, so after a failure it is asked for each of them. */
async function unlessMissing<Value>(
	top: string,
	commits: string[],
	answer: Promise<Value>,
): Promise<Value | undefined> {
	try {
		return await answer;
	} catch (error) {
		for (const commit of commits) {
			if (!(await hasObject(top, commit, 'commit'))) return undefined;
		}
		throw error;
	}
}

/** A commit that is not in this repository is no ancestor. */
export async function isAncestor(top: string, commit: string, descendant: string): Promise<boolean> {
	const answer = askGit(top, ['merge-base', '--is-ancestor', commit, descendant]);
	return (await unlessMissing(top, [commit, descendant], answer)) !== undefined;
}

/** Each commit's short hash and subject, newest first; none if either end is not in this repository. */
export async function commitsBetween(top: string, from: string | null, to: string): Promise<string[]> {
	const ends = from ? [from, to] : [to];
	const commits = gitLines(top, ['log', '--format=%h %s', ends.join('..'), '--']);
	return (await unlessMissing(top, ends, commits)) ?? [];
}

/** Nothing if either commit is not in this repository. */
export function filesBetween(top: string, from: string, to: string): Promise<string[] | undefined> {
	const files = gitLines(top, ['diff', '--name-only', '--no-renames', '-z', from, to, ...outsideOwnFolder], '\0');
	return unlessMissing(top, [from, to], files);
}

/** What `commitsBetween` and `filesBetween` give, from a commit to one of its descendants. */
export type Advance = {commits: string[]; files: string[]};

/** The commits that `to` has gained since it last shared history with all of `starts`, newest first. */
async function readGraph(top: string, starts: readonly string[], to: string) {
	const base = await askGit(top, ['merge-base', '--octopus', to, ...starts]);
	const lines = await gitLines(top, ['log', '--format=%H %P%x00%h %s', base ? `${base}..${to}` : to, '--']);
	const commits = lines.map(line => {
		const [hashes = '', summary = ''] = line.split('\0');
		const [hash = '', ...parents] = hashes.split(' ');
		return {hash, parents, summary};
	});
	return {base, commits};
}

/** For each of `starts`, in their order. `diff-tree` opens each list with the hash of `to`, which can name no file in it. */
async function listFilesSince(top: string, starts: readonly string[], to: string): Promise<string[][]> {
	const flags = ['--stdin', '--always', '-r', '--name-only', '--no-renames', '-z'];
	const input = starts.map(start => `${to} ${start}\n`).join('');
	const output = await gitOutput(top, ['diff-tree', ...flags, ...outsideOwnFolder], {input});
	const [, ...lists] = output.split(`${to}\0`);
	return lists.map(list => splitLines(list, '\0'));
}

/** The advance from each commit to `to`, or null for one that is no ancestor of it. A shortened hash is left out. */
export async function readAdvances(top: string, hashes: readonly string[], to: string) {
	const starts = [...new Set(hashes)].filter(hash => hash.length === to.length && hash !== to);
	const advances = new Map<string, Advance | null>(starts.map(start => [start, null]));
	const known = starts.length > 0 ? await listKnownCommits(top, starts) : [];
	if (known.length === 0) return advances;
	const {base, commits} = await readGraph(top, known, to);
	const parentsOf = new Map(commits.map(({hash, parents}) => [hash, parents]));
	const ancestors = known.filter(start => start === base || parentsOf.has(start));
	const files = await listFilesSince(top, ancestors, to);
	for (const [index, start] of ancestors.entries()) {
		const had = new Set([start]);
		// A set's loop also visits what is added to it.
		for (const hash of had) for (const parent of parentsOf.get(hash) ?? []) had.add(parent);
		const gained = commits.filter(({hash}) => !had.has(hash)).map(({summary}) => summary);
		advances.set(start, {commits: gained, files: files[index] ?? []});
	}
	return advances;
}

export async function isShallow(top: string): Promise<boolean> {
	if (!isInRepository(top)) return false;
	const [answer] = await gitLines(top, ['rev-parse', '--is-shallow-repository']);
	return answer === 'true';
}

/** Where HEAD stood at a time, by the reflog; nothing if the reflog does not go back that far. */
export async function headAt(top: string, time: number): Promise<string | undefined> {
	const result = await runGit(top, ['reflog', '-500', '--date=unix', '--format=%H %gd']);
	if (!result.ok) {
		if (await headCommit(top)) throw gitFailed('reflog', top, result);
		return undefined;
	}
	for (const move of splitLines(result.value)) {
		const [, commit, seconds] = /^(\w+) .*\{(\d+)\}$/.exec(move) ?? [];
		if (Number(seconds) * 1000 <= time) return commit;
	}
	return undefined;
}

async function hashFile(path: string): Promise<string | undefined> {
	if (!tryStat(path)?.isFile()) return undefined;
	const folder = dirname(path);
	const result = await runGit(folder, ['hash-object', '--', path]);
	if (result.ok) return result.value.trim();
	// Outside a repository, Forkline works without git.
	if (!isInRepository(folder)) return undefined;
	throw gitFailed('hash-object', folder, result);
}

async function findIndexedId(path: string): Promise<string | undefined> {
	if (!isInRepository(dirname(path))) return undefined;
	const [entry] = await gitLines(dirname(path), ['ls-files', '--stage', '--', `:(literal)${basename(path)}`]);
	return entry?.split(' ')[1];
}

/** The ids that git gives a file's content: as it is on disk, and as it is in the index, if it is there. */
export async function readBlobIds(path: string): Promise<{working?: string; committed?: string}> {
	const [working, committed] = await Promise.all([hashFile(path), findIndexedId(path)]);
	return {working, committed};
}

/** Every file that git tracks or would track, by its path from the top folder. */
export const listProjectFiles = (top: string) =>
	gitLines(top, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], '\0');

/** The full hashes of the commits that these hashes name. One that names no commit is left out. */
export const listKnownCommits = (top: string, hashes: readonly string[]) =>
	gitLines(top, ['rev-list', '--no-walk', '--ignore-missing', '--stdin'], '\n', {input: [...hashes, ''].join('\n')});
