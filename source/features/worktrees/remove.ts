import {resolve} from 'node:path';
import {ForklineError} from '../../errors.js';
import {describeSubmoduleWork, listUnmergedCommits, listUnsavedFiles} from '../../git/unsaved-work.js';
import {listWorktrees, removeWorktree, type Worktree} from '../../git/worktrees.js';
import type {Project} from '../../store/project.js';
import {refuseIfInUse} from './in-use.js';

async function findOwnWorktree(project: Project, query: string): Promise<Worktree> {
	const all = await listWorktrees(project.root);
	const worktree = all.find(({branch}) => branch === query) ?? all.find(({path}) => path === resolve(query));
	if (!worktree) {
		throw new ForklineError(
			'not-found',
			`this project has no worktree "${query}"`,
			'run `forkline worktree list` to see them',
		);
	}
	if (!worktree.ours) {
		throw new ForklineError(
			'not-ours',
			`Forkline did not make ${worktree.path}, so it will not remove it`,
			'use `git worktree remove` if you mean to',
		);
	}
	return worktree;
}

async function refuseIfHoldingWork(project: Project, path: string): Promise<void> {
	const refusal = (work: string) =>
		new ForklineError('has-work', `${path} holds ${work}`, 'commit and merge it, or delete it yourself');
	const files = await listUnsavedFiles(path);
	if (files.length > 0) throw refusal(`unsaved work: ${files.slice(0, 5).join(', ')}`);
	const inSubmodule = await describeSubmoduleWork(path);
	if (inSubmodule)
		throw new ForklineError('has-work', `${path} holds ${inSubmodule}`, 'push that work, or delete it yourself');
	const commits = await listUnmergedCommits(project.root, path);
	if (commits.length > 0) throw refusal(`unmerged work: ${commits.slice(0, 3).join('; ')}`);
}

/** The worktree that a branch or a path names. It throws unless that worktree may be removed. */
export async function removableWorktree(project: Project, query: string): Promise<Worktree> {
	const worktree = await findOwnWorktree(project, query);
	await refuseIfInUse(project, worktree.path);
	await refuseIfHoldingWork(project, worktree.path);
	return worktree;
}

/** It is checked again, since time has passed while the user was asked. */
export async function removeOwnWorktree(project: Project, query: string): Promise<void> {
	const {path} = await removableWorktree(project, query);
	await removeWorktree(project.root, path);
}
