// How the uncommitted files differ from those that a sidecar recorded.
import {join} from 'node:path';
import {type DirtyFile, hasLaterEdit, isInnerRepository, isSameState, readFileState} from '../../git/file-state.js';
import type {Snapshot} from '../../git/snapshot.js';
import {askGit} from '../ask-git.js';
import type {RecordedRepository} from '../sidecar-repository.js';

/** An older sidecar holds nothing of what was in a submodule, so the times of its files must do. */
async function hasUnrecordedEdit({path, detail}: DirtyFile, top: string, writtenAt: number): Promise<boolean> {
	if (detail || !isInnerRepository(top, path)) return false;
	const answer = await askGit(() => hasLaterEdit(join(top, path), writtenAt));
	return answer.ok && answer.value;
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
		const state = dirtyNow.get(file.path) ?? (await readFileState(now.worktree, file.path));
		const differs = resolved.has(file.path) || !isSameState(file, state);
		if (differs || (await hasUnrecordedEdit(file, now.worktree, writtenAt))) changed.push(file);
	}
	return [...changed, ...added].map(({path}) => path);
}
