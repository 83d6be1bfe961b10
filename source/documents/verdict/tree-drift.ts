// How the uncommitted files differ from those that a sidecar recorded.
import {realpathSync} from 'node:fs';
import {dirname, join, resolve} from 'node:path';
import {type DirtyFile, hasLaterEdit, isInnerRepository, isSameState, readFileState} from '../../git/file-state.js';
import type {Snapshot} from '../../git/snapshot.js';
import {attempt, tryStat} from '../../system/files.js';
import {askGit} from '../ask-git.js';
import type {RecordedRepository} from '../sidecar-repository.js';

/** An older sidecar holds nothing of what was in a submodule, so the times of its files must do. */
async function hasUnrecordedEdit({path, detail}: DirtyFile, top: string, writtenAt: number): Promise<boolean> {
	if (detail || !isInnerRepository(top, path)) return false;
	const answer = await askGit(() => hasLaterEdit(join(top, path), writtenAt));
	return answer.ok && answer.value;
}

/** A sidecar may come from anywhere, so no path in it is followed out of the worktree, by `..` or through a link. */
function leadsOutside(top: string, path: string): boolean {
	const folder = dirname(resolve(top, path));
	const follow = (each: string) => `${attempt(() => realpathSync(each)) ?? each}/`;
	return (
		!`${folder}/`.startsWith(`${top}/`) || (tryStat(folder) !== undefined && !follow(folder).startsWith(follow(top)))
	);
}

/** Files that are not what they were, be they dirty then, now, or both. */
export async function listChangedInTree(then: RecordedRepository, now: Snapshot, writtenAt: number): Promise<string[]> {
	// A name that was redacted in the sidecar can still be known by its content.
	const redacted = then.dirty.filter(({path}) => path.includes('[redacted '));
	const dirtyThen = new Set(then.dirty.map(({path}) => path));
	const added = now.dirty.filter(file => !dirtyThen.has(file.path) && !redacted.some(old => isSameState(old, file)));

	const dirtyNow = new Map(now.dirty.map(file => [file.path, file]));
	const stillConflicted = new Set(now.conflicted);
	const resolved = new Set(then.conflicted?.filter(path => !stillConflicted.has(path)));
	const changed: DirtyFile[] = [];
	for (const file of then.dirty.filter(each => !redacted.includes(each))) {
		if (leadsOutside(now.worktree, file.path)) continue;
		const state = dirtyNow.get(file.path) ?? (await readFileState(now.worktree, file.path));
		const differs = resolved.has(file.path) || !isSameState(file, state);
		if (differs || (await hasUnrecordedEdit(file, now.worktree, writtenAt))) changed.push(file);
	}
	return [...changed, ...added].map(({path}) => path);
}
