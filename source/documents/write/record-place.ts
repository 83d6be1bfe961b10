// The lines of the record that say where the work is done.

import type {Operation} from '../../git/operation.js';
import type {Snapshot} from '../../git/snapshot.js';
import {gitFailureWords} from '../ask-git.js';
import {code} from './markup.js';
import type {Loss, PlaceFacts} from './place.js';

const mostConflicted = 40;

function describeOperation({kind, branch, onto}: Operation): string {
	const ofBranch = branch ? ` of ${code(branch)}, with HEAD detached` : '';
	return `In progress: git ${kind}${ofBranch}${onto ? `, onto ${onto}` : ''}`;
}

function describeConflicts(paths: string[]): string {
	const more = paths.length > mostConflicted ? `, and ${paths.length - mostConflicted} more` : '';
	return `Conflicted files: ${paths.slice(0, mostConflicted).map(code).join(', ')}${more}`;
}

function describeWorktree(root: string, snapshot: Snapshot): string[] {
	const {worktree, branch, head, upstream, operation, conflicted} = snapshot;
	const lines = [
		`Repository: ${code(root)}`,
		`Worktree: ${worktree === root ? 'the main checkout' : code(worktree)}`,
		`Branch: ${branch ? code(branch) : 'none, HEAD is detached'}; upstream: ${upstream ? code(upstream) : 'none'}`,
		`HEAD: ${head ?? 'no commits yet'}`,
	];
	if (operation) lines.push(describeOperation(operation));
	if (conflicted.length > 0) lines.push(describeConflicts(conflicted));
	return lines;
}

function describeLostWorktree(root: string, {branch, head}: Loss): string[] {
	const withoutBranch = branch === null ? 'none, HEAD was detached' : 'not known';
	const withoutHead = branch ? 'not known, since the branch no longer exists' : 'not known';
	return [
		`Repository: ${code(root)}`,
		`Branch: ${branch ? code(branch) : withoutBranch}`,
		`HEAD: ${head ?? withoutHead}`,
	];
}

function describeSwitched(root: string, {worktree, branch, head}: Snapshot, now: string | null): string[] {
	return [
		`Repository: ${code(root)}`,
		`Worktree: ${worktree === root ? 'the main checkout' : code(worktree)}`,
		`Branch: ${code(branch ?? '')}, where the conversation was`,
		`HEAD: ${head ?? 'not known, since the branch is not in this repository'}`,
		`The folder has been switched to ${now ? code(now) : 'a detached HEAD'} since, and any dirty files are as found there`,
	];
}

function describeGit(root: string, {snapshot, gitFailure, loss, switchedTo}: PlaceFacts): string[] {
	if (gitFailure) return [`Folder: ${code(root)}; ${gitFailureWords('about it', gitFailure)}`];
	if (snapshot && switchedTo !== undefined) return describeSwitched(root, snapshot, switchedTo);
	if (snapshot) return describeWorktree(root, snapshot);
	if (loss) return describeLostWorktree(root, loss);
	return [`Folder: ${code(root)}; git has nothing to say of it`];
}

export function describePlace(root: string, facts: PlaceFacts): string[] {
	const lines = describeGit(root, facts);
	if (!facts.loss) return lines;
	return [...lines, `The session's folder ${code(facts.loss.folder)} is gone, and any uncommitted work in it is lost`];
}
