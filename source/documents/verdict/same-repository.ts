import {commitExists, isShallow} from '../../git/history.js';
import {digestAddress, readIdentity} from '../../git/identity.js';
import type {Snapshot} from '../../git/snapshot.js';
import type {RecordedRepository} from '../sidecar-repository.js';

/** Deepening a clone or rewriting its history changes the root commits, so other signs count too. */
export async function isSameRepository(then: RecordedRepository, now: Snapshot): Promise<boolean> {
	if (then.rootCommits.length === 0 || then.head === now.head) return true;
	if (then.rootCommits.some(root => now.rootCommits.includes(root))) return true;

	const {gitFolder, origin} = await readIdentity(now.worktree);
	if (gitFolder && gitFolder === then.identity?.gitFolder) return true;
	if (origin && [then.identity?.origin, digestAddress(then.root)].includes(origin)) return true;
	for (const commit of [then.head, ...then.rootCommits]) {
		if (commit && (await commitExists(now.worktree, commit))) return true;
	}
	// A shallow clone does not have its true root commit, so only its origin can show that it is another.
	const hasOtherOrigin = origin !== undefined && then.identity?.origin !== undefined;
	return !hasOtherOrigin && (await isShallow(now.worktree));
}
