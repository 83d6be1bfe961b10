import {resolve} from 'node:path';
import {ForklineError} from '../../errors.js';
import {findCheckout} from '../../git/checkout.js';
import {findUnsavedWork, listWorktrees, removeWorktree, type Worktree} from '../../git/worktrees.js';
import {readJournal} from '../../model/journal.js';
import {runningSessions} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {refresh} from '../../tracker/refresh.js';

/** The worktree that a branch or a path names, if it may be removed. */
export async function removableWorktree(project: Project, query: string): Promise<Worktree> {
	const all = await listWorktrees(project.root);
	const worktree = all.find(({branch}) => branch === query) ?? all.find(({path}) => path === resolve(query));
	if (!worktree)
		throw new ForklineError(
			'not-found',
			`this project has no worktree "${query}"`,
			'run `forkline worktree list` to see them',
		);
	const {path} = worktree;
	if (!worktree.ours)
		throw new ForklineError(
			'not-ours',
			`Forkline did not make ${path}, so it will not remove it`,
			'use `git worktree remove` if you mean to',
		);
	await refresh(project, {force: true});
	const user = runningSessions(readJournal(project)).find(({cwd}) => findCheckout(cwd)?.top === path);
	if (user) throw new ForklineError('in-use', `"${user.name}" is running in ${path}`, 'stop it first');
	const work = await findUnsavedWork(project.root, path);
	if (work) throw new ForklineError('has-work', `${path} holds ${work}`, 'commit and merge it, or delete it yourself');
	return worktree;
}

/** It is checked again, since time has passed while the user was asked. */
export async function removeOwnWorktree(project: Project, query: string): Promise<void> {
	await removeWorktree(project.root, (await removableWorktree(project, query)).path);
}
