import {join} from 'node:path';
import {ForklineError} from '../errors.js';
import {adviseOnLock, tryLock} from '../system/lock.js';
import {waitUntil} from '../system/wait.js';
import {hour} from '../text/time.js';
import type {Project} from './project.js';

/** A step goes on after its link has been cut, so its retry waits for it. That may take as long as a worktree's set-up. */
export async function oneAtATime<T>(project: Project, id: string, step: () => Promise<T>): Promise<T> {
	const folder = join(project.store, 'locks', `carry-${id}`);
	const release = await waitUntil(() => tryLock(folder), hour, 30 + Math.random() * 40);
	if (!release)
		throw new ForklineError(
			'busy',
			`another process has worked on ${id} for an hour`,
			adviseOnLock(folder, 'try again'),
		);
	return step().finally(release);
}
