import {dirname, join} from 'node:path';
import {tryStat} from '../system/files.js';
import {gitLines} from './git.js';
import type {Snapshot} from './snapshot.js';
import {outsideOwnFolder} from './status.js';

/** A deleted file shows in the time of its folder. */
export function readChangeTime(path: string): number {
	const stat = tryStat(path) ?? tryStat(dirname(path));
	return stat?.mtimeMs ?? Number.POSITIVE_INFINITY;
}

/** The files of this branch's own commits from a second on, oldest first. What a merge brought in is left out. */
async function listCommitted(worktree: string, second: number): Promise<{path: string; second: number}[]> {
	const range = ['--first-parent', '--no-merges', '-500', `--since=@${second} +0000`, 'HEAD'];
	const format = ['--reverse', '--format=/%ct', '--name-only', '--no-renames', '-z'];
	const fields = await gitLines(worktree, ['log', ...format, ...range, ...outsideOwnFolder], '\0');
	let committedAt = 0;
	return fields.flatMap(field => {
		// No path in a repository starts with a slash, so that marks a commit's time.
		if (!field.startsWith('/')) return {path: field.replace(/^\n/, ''), second: committedAt};
		committedAt = Number(field.slice(1));
		return [];
	});
}

/** The files that were committed since a time, or that are dirty and were touched since. A path may come twice. */
export async function listChangedSince({worktree, head, dirty}: Snapshot, time: number): Promise<string[]> {
	const firstSecond = Math.floor(time / 1000);
	const isTouched = ({path}: {path: string}) => readChangeTime(join(worktree, path)) >= time;
	const committed = head ? await listCommitted(worktree, firstSecond) : [];
	// Git keeps whole seconds, so within the first one the file's own time decides.
	const later = committed.filter(file => file.second > firstSecond || isTouched(file));
	return [...later, ...dirty.filter(isTouched)].map(({path}) => path);
}
