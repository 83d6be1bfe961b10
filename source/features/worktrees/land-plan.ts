// Works out what a landing would do, and changes nothing.
import {ForklineError} from '../../errors.js';
import {findBranchTip} from '../../git/branches.js';
import {commitsBetween} from '../../git/history.js';
import {listMergedFiles, type MergedFile} from '../../git/merge-effects.js';
import {isSquashedInto} from '../../git/squashed.js';
import {takeBackAbandonedMerge} from '../../git/take-back-merge.js';
import {listMergeBases, tryMerge} from '../../git/trial-merge.js';
import {listWorktrees, readBaseBranch, type Worktree} from '../../git/worktrees.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {sessionView} from '../../tracker/views.js';
import {refuseDraft} from '../sessions/draft.js';
import {listRunningIn, refuseIfInUse} from './in-use.js';
import {
	refuseChangedBase,
	refuseFilesInTheWay,
	refuseMidOperation,
	refuseUnlessIdle,
	refuseUnsavedWork,
} from './land-checks.js';
import {findOwnWorktree} from './remove.js';

export type LandingPlan = {
	worktree: Worktree;
	branch: string;
	tip: string;
	base: string;
	baseTip: string;
	/** Where the base is checked out, if anywhere. */
	checkout: string | null;
	/** Each commit's short hash and subject, newest first. */
	commits: string[];
	files: MergedFile[];
	/** What a trial merge gives. There is none if it has conflicts. */
	tree: string | null;
	/** The files that are sure to conflict. */
	conflicts: string[];
	/** The files that conflict in the trial, but that the user's drivers and settings may resolve in the real merge. */
	possibleConflicts: string[];
	/** The ignored files and folders that go with the worktree. */
	ignored: string[];
	/** The idle sessions in the worktree. */
	sessions: {id: string; name: string; takesMessages: boolean; hasBackground: boolean}[];
	/** The names of the sessions in the base's checkout, whose files will change. */
	baseSessions: string[];
};

async function findEnds({path, branch}: Worktree) {
	refuseMidOperation(path, 'has-work');
	const tip = branch && (await findBranchTip(path, branch));
	if (!branch || !tip)
		throw new ForklineError('no-branch', `${path} is on no branch`, 'check out a branch there first');
	const base = readBaseBranch(path);
	const baseTip = base && (await findBranchTip(path, base));
	const refuse = (cause: string) => new ForklineError('no-base', cause, 'merge it yourself, with `git merge`');
	if (!base) throw refuse(`${branch} has no base: its worktree was not made from a branch`);
	if (!baseTip) throw refuse(`the base of ${branch}, ${base}, no longer exists`);
	const [start] = await listMergeBases(path, baseTip, tip);
	if (!start) throw refuse(`${branch} shares no history with its base, ${base}`);
	return {branch, tip, base, baseTip, start};
}

function describeSession(project: Project, session: Session): LandingPlan['sessions'][number] {
	const {id, name, takesMessages, background} = sessionView(project, session);
	return {id, name, takesMessages, hasBackground: background.length > 0};
}

/** It throws for all that refuses a landing, but for a conflict, which is in the plan. Call it under the landing's lock. */
export async function makePlan(project: Project, query: string, keep: boolean): Promise<LandingPlan> {
	const worktree = await findOwnWorktree(project, query, 'land');
	const {path} = worktree;
	const sessions = await refuseIfInUse(project, path, session => refuseUnlessIdle(project, session, keep));
	for (const session of keep ? [] : sessions) await refuseDraft(project, session);
	const {start, ...ends} = await findEnds(worktree);
	const {branch, tip, base, baseTip} = ends;
	const ignored = await refuseUnsavedWork(path, keep);
	const checkout = (await listWorktrees(project.root)).find(each => each.branch === base)?.path ?? null;
	if (checkout) takeBackAbandonedMerge(checkout);

	const commits = await commitsBetween(path, baseTip, tip);
	const {tree, conflicts, isExact} = await tryMerge(checkout ?? path, baseTip, tip);
	const isCertain = isExact && checkout !== null;
	const isClean = tree !== undefined && conflicts.length === 0;
	const files = await (tree ? listMergedFiles(path, baseTip, tree) : listMergedFiles(path, start, tip));
	// A file whose driver was not run is as the base has it.
	const listed = new Set(files.map(file => file.path));
	for (const each of conflicts) if (!listed.has(each)) files.push({status: 'M', path: each});
	const isLanded =
		commits.length === 0 || ((!isClean || files.length === 0) && (await isSquashedInto(path, tip, baseTip)));
	if (isLanded) {
		const hint = `to remove its worktree, run \`forkline worktree remove ${branch}\``;
		throw new ForklineError('nothing-to-land', `${branch} has nothing that ${base} lacks`, hint);
	}
	if (checkout) {
		await refuseChangedBase(checkout, files);
		await refuseFilesInTheWay(checkout, files);
	}
	return {
		worktree,
		...ends,
		checkout,
		commits,
		files,
		tree: isClean ? tree : null,
		conflicts: isCertain ? conflicts : [],
		possibleConflicts: isCertain ? [] : conflicts,
		ignored,
		sessions: sessions.map(session => describeSession(project, session)),
		baseSessions: checkout ? listRunningIn(project, checkout).map(({name}) => name) : [],
	};
}
