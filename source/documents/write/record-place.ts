// The lines of the record that say where the work is done.

import {gitFailureWords} from '../ask-git.js';
import {code} from './markup.js';
import type {PlaceFacts} from './place.js';

export function describePlace(root: string, {snapshot, gitFailure}: PlaceFacts): string[] {
	if (gitFailure) return [`Folder: ${code(root)}; ${gitFailureWords('about it', gitFailure)}`];
	if (!snapshot) return [`Folder: ${code(root)}; git has nothing to say of it`];
	const {worktree, branch, head, upstream} = snapshot;
	return [
		`Repository: ${code(root)}`,
		`Worktree: ${worktree === root ? 'the main checkout' : code(worktree)}`,
		`Branch: ${branch ? code(branch) : 'none, HEAD is detached'}; upstream: ${upstream ? code(upstream) : 'none'}`,
		`HEAD: ${head ?? 'no commits yet'}`,
	];
}
