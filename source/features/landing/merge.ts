// Lands a worktree: the merge comes first, so a failure leaves the worktree and its sessions as they were.

import {realpathSync} from 'node:fs';
import {join} from 'node:path';
import {explain, ForklineError} from '../../errors.js';
import {findBranchTip} from '../../git/branches.js';
import {readBranch, worktreeFolders} from '../../git/checkout.js';
import {digest} from '../../git/file-state.js';
import {findGitPath, gitOutput} from '../../git/git.js';
import {addWorktree, discardWorktree} from '../../git/make-worktree.js';
import {mergeInCheckout} from '../../git/merge.js';
import {removeWorktree, type Worktree} from '../../git/worktrees.js';
import {hint} from '../../hints.js';
import {createStore, type Project} from '../../store/project.js';
import {tryStat} from '../../system/files.js';
import {withInterruption} from '../../system/interruption.js';
import {adviseOnLock, tryLock} from '../../system/lock.js';
import {refuseDraft} from '../sessions/draft.js';
import {stopSession} from '../sessions/stop.js';
import {refuseIfInUse, refuseUnnamed} from '../worktrees/remove.js';
import {landAgain} from '../worktrees/text.js';
import {type LandingPlan, makePlan, refuseUnlessIdle, refuseUnsavedWork} from './plan.js';

/** A plan, with the text that stands for all that the user agrees to in it. */
export type ShownPlan = LandingPlan & {stamp: string};

/** `mayAsk` says that the user is at this process's terminal. */
export type LandingRequest = {
	path: string;
	stamp: string;
	squash: boolean;
	keep: boolean;
	deletesBranch?: boolean;
	mayAsk?: boolean;
};

export type Landing = {
	worktree: Worktree;
	commit: string;
	base: string;
	removed: boolean;
	/** The ignored files and folders that went with the worktree. */
	ignored: string[];
	/** The names of the sessions that were stopped. */
	stopped: string[];
	/** Why a worktree that was to be removed is still there. */
	keptBecause: string | null;
};

const stampMerge = ({branch, tip, base, baseTip, checkout, sessions}: LandingPlan) =>
	JSON.stringify([branch, tip, base, baseTip, checkout, sessions.map(({id}) => id)]);

const stampPlan = (plan: LandingPlan) => `${stampMerge(plan)} ${digest(JSON.stringify(plan.ignored))}`;

/** Where a base that is checked out nowhere is merged into. */
const findScratchCheckout = ({store}: Project) => join(realpathSync(store), 'landing');

async function discardScratchCheckout(project: Project): Promise<void> {
	const path = findScratchCheckout(project);
	if (tryStat(path) || worktreeFolders(project.root).includes(path)) await discardWorktree(project.root, path);
}

async function withLandingLock<Result>(project: Project, step: () => Promise<Result>): Promise<Result> {
	createStore(project);
	const lock = join(project.store, 'locks', 'landing');
	const release = tryLock(lock);
	if (!release) throw new ForklineError('busy', 'another landing is under way', adviseOnLock(lock));
	try {
		// A landing that was killed may have left it.
		await discardScratchCheckout(project);
		return await step();
	} finally {
		release();
	}
}

export async function planLanding(project: Project, query: string, keep: boolean): Promise<ShownPlan> {
	const plan = await withLandingLock(project, () => makePlan(project, query, keep));
	return {...plan, stamp: stampPlan(plan)};
}

const planChanged = ({branch, base}: LandingPlan) =>
	new ForklineError(
		'plan-changed',
		`${branch}, ${base}, or a session or an ignored folder in the worktree has changed since the plan was made, so nothing was done`,
		hint`${landAgain('land again')}, to see the new plan`,
	);

async function mergeIntoBase(project: Project, plan: LandingPlan, request: LandingRequest, signal: AbortSignal) {
	const {squash, mayAsk} = request;
	const {branch, tip, base, baseTip, tree} = plan;
	if (plan.conflicts.length > 0) throw planChanged(plan);
	if (squash && plan.files.length === 0)
		throw new ForklineError(
			'nothing-to-land',
			`the commits of ${branch} change no file`,
			'merge them, and do not squash',
		);
	const checkout = plan.checkout ?? findScratchCheckout(project);
	try {
		if (!plan.checkout) await addWorktree(project.root, checkout, base);
		const isStillThere = readBranch(checkout) === base && (await findBranchTip(checkout, base)) === baseTip;
		if (!isStillThere) throw planChanged(plan);
		const log = join(project.store, 'landing.log');
		// Hooks that lie in an ignored folder, as Husky's do, are missing from a new checkout.
		const hasHooks = plan.checkout !== null || tryStat(await findGitPath(checkout, 'hooks'));
		const hooks = hasHooks ? undefined : await findGitPath(project.root, 'hooks');
		const ends = {branch, base, from: baseTip, tip, tree: tree ?? undefined};
		return await mergeInCheckout({...ends, checkout, squash, mayAsk, hooks, log, signal});
	} finally {
		await discardScratchCheckout(project);
	}
}

/** Hooks may have run for minutes, so all is checked again. `stopped` gains each session's name as it is stopped. */
async function removeLanded(project: Project, plan: LandingPlan, stopped: string[]) {
	const {branch, tip, sessions, ignored} = plan;
	const {path} = plan.worktree;
	async function refuseNewWork(): Promise<void> {
		const isAsLanded = readBranch(path) === branch && (await findBranchTip(path, branch)) === tip;
		if (!isAsLanded) throw new ForklineError('has-work', `${branch} has changed meanwhile`, 'land it again');
		refuseUnnamed(path, await refuseUnsavedWork(path, false), ignored);
	}

	if (sessions.length > 0) {
		await refuseNewWork();
		const idle = await refuseIfInUse(project, path, session => refuseUnlessIdle(project, session, false));
		const agreed = idle.filter(session => sessions.some(({id}) => id === session.id));
		for (const session of agreed) {
			await refuseDraft(project, session);
			stopped.push((await stopSession(project, session.id)).name);
		}
	}
	await refuseIfInUse(project, path);
	await refuseNewWork();
	await removeWorktree(project.root, path);
}

async function carryOut(project: Project, request: LandingRequest, signal: AbortSignal): Promise<Landing> {
	const plan = await makePlan(project, request.path, request.keep);
	// The plan that was shown may have been for a removal, though the user then chose to keep the worktree.
	const holds = request.keep ? request.stamp.startsWith(stampMerge(plan)) : request.stamp === stampPlan(plan);
	if (!holds) throw planChanged(plan);
	const commit = await mergeIntoBase(project, plan, request, signal);
	const stopped: string[] = [];
	const {worktree, base, ignored} = plan;
	const landing = {worktree, commit, base, removed: false, ignored: [], stopped, keptBecause: null};
	if (request.keep) return landing;
	try {
		await removeLanded(project, plan, stopped);
	} catch (error) {
		return {...landing, keptBecause: explain(error).message};
	}
	if (request.deletesBranch) await deleteBranch(project.root, plan.branch, plan.tip);
	return {...landing, removed: true, ignored};
}

/** Carries out the plan that has this stamp, if it still holds. It never pushes. */
export const landWorktree = (project: Project, request: LandingRequest) =>
	withLandingLock(project, () => withInterruption(signal => carryOut(project, request, signal)));

/** Git refuses a branch that is checked out anywhere. */
export async function deleteBranch(root: string, branch: string, tip: string | undefined): Promise<void> {
	if ((await findBranchTip(root, branch)) !== tip)
		throw new ForklineError('plan-changed', `${branch} has changed meanwhile, so it was kept`, 'try again');
	await gitOutput(root, ['branch', '--delete', '--force', '--', branch]);
}
