import {resolve} from 'node:path';
import * as z from 'zod/mini';
import {findCheckout, findTopFolder, readBranch} from '../../git/checkout.js';
import {tryStat} from '../../system/files.js';
import {defineOperation, noInput, sessionInput} from './operation.js';
import {readSessionQuickly} from './sessions.js';

const pathInput = z.object({path: z.string()});

const removalInput = z.object({path: z.string(), ignored: z.array(z.string())});

/** The worktree that holds a path. A folder that is gone is not taken for a part of the checkout around it. */
function findWorktreePath(folder: string, path: string): string {
	const full = resolve(folder, path);
	return tryStat(full) ? findTopFolder(full) : full;
}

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
		const worktree = await removableWorktree(project, findWorktreePath(folder, path));
		return {path: worktree.path, ignored: worktree.ignored};
	}),

	removeWorktree: defineOperation(removalInput, async ({project, folder}, {path, ignored}) => {
		const {removeOwnWorktree} = await import('../../features/worktrees/remove.js');
		await removeOwnWorktree(project, resolve(folder, path), ignored);
		return null;
	}),

	/** It starts no process. The kind is `null` outside git, and for a folder that is gone. */
	describeWorktree: defineOperation(pathInput, async ({folder}, {path}) => {
		const {readBaseBranch, readWorktreeKind} = await import('../../git/worktrees.js');
		const cwd = resolve(folder, path);
		const kind = readWorktreeKind(cwd) ?? null;
		const base = kind === 'ours' ? readBaseBranch(cwd) : undefined;
		return {kind, branch: readBranch(cwd) ?? null, base: base ?? null};
	}),

	readPullRequest: defineOperation(pathInput, async ({folder}, {path}) => {
		const {readPullRequest} = await import('../../features/worktrees/pull-request.js');
		return (await readPullRequest(resolve(folder, path))) ?? null;
	}),

	planLanding: defineOperation(
		z.object({path: z.string(), keep: z.boolean()}),
		async ({project, folder}, {path, keep}) => {
			const {planLanding} = await import('../../features/landing/land.js');
			return planLanding(project, findWorktreePath(folder, path), keep);
		},
	),

	landWorktree: defineOperation(
		z.object({path: z.string(), stamp: z.string(), squash: z.boolean(), keep: z.boolean()}),
		async ({project, folder}, request) => {
			const {landWorktree} = await import('../../features/landing/land.js');
			const {MergeConflict} = await import('../../git/merge.js');
			return landWorktree(project, {...request, path: findWorktreePath(folder, request.path)}).catch(error => {
				if (error instanceof MergeConflict) return {conflicts: error.files};
				throw error;
			});
		},
	),

	/** It answers only when a set-up that this process runs has something to report, which may be never. */
	waitForSetupReport: defineOperation(noInput, async () => {
		const {waitForSetupReport} = await import('../../features/worktrees/setup-progress.js');
		return waitForSetupReport();
	}),
};
