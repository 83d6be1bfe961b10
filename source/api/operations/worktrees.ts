import {resolve} from 'node:path';
import * as z from 'zod/mini';
import {findCheckout, findTopFolder} from '../../git/checkout.js';
import {tryStat} from '../../system/files.js';
import {defineOperation, sessionInput} from './operation.js';
import {readSessionQuickly} from './sessions.js';

const pathInput = z.object({path: z.string()});

export const worktreeOperations = {
	/** The count is `null` outside a repository, and `unknown` if git fails. */
	countDirtyFiles: defineOperation(sessionInput, async ({project}, input) => {
		const {countDirtyFiles} = await import('../../features/worktrees/diff.js');
		const session = readSessionQuickly(project, input.session);
		if (!tryStat(session.cwd) || !findCheckout(session.cwd)) return null;
		return (await countDirtyFiles(session)) ?? ('unknown' as const);
	}),

	/** Finds the worktree that holds a path, and throws if it may not be removed. */
	findRemovableWorktree: defineOperation(pathInput, async ({project, folder}, {path}) => {
		const {removableWorktree} = await import('../../features/worktrees/remove.js');
		const worktree = await removableWorktree(project, findTopFolder(resolve(folder, path)));
		return {path: worktree.path};
	}),

	removeWorktree: defineOperation(pathInput, async ({project, folder}, {path}) => {
		const {removeOwnWorktree} = await import('../../features/worktrees/remove.js');
		await removeOwnWorktree(project, resolve(folder, path));
		return null;
	}),
};
