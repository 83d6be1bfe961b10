// Where the work is done, and what git says of it.

import {findBranchTip} from '../../git/branches.js';
import {findCheckout, findTopFolder} from '../../git/checkout.js';
import {type Identity, readIdentity} from '../../git/identity.js';
import {branchLeftBy, listHeadMoves} from '../../git/reflog.js';
import {readHistoryEnds, type Snapshot, tryTakeSnapshot} from '../../git/snapshot.js';
import {findLostCommit, findLostFolder, type LostFolder} from '../../git/worktrees.js';
import {databaseTarget} from '../database.js';
import type {Redactor} from '../secrets/redact.js';
import type {Sidecar} from '../sidecar.js';
import {tryGit} from '../try-git.js';

/** The folder that a document is written about. If it may be gone or switched, give the main checkout and the conversation's branch. */
export type WorkFolder = {cwd: string; root?: string; lastBranch?: string};

/** A deleted folder, with what the repository still holds of its branch. */
export type Loss = LostFolder & {head?: string; rootCommits?: string[]; recentCommits?: string[]};

export type FolderFacts = {
	/** The top of the worktree, or the folder itself outside git. */
	top: string;
	/** Absent outside git, when git failed, and when the worktree is gone. */
	snapshot?: Snapshot;
	identity?: Identity;
	loss?: Loss;
	/** The folder has been switched to this branch since the conversation. The snapshot is of the conversation's own. */
	switchedTo?: string | null;
	/** Why git could not be asked. */
	gitFailure?: string;
	database: string | null;
};

async function examineFolder(cwd: string): Promise<FolderFacts> {
	const top = findTopFolder(cwd);
	const [taken, identity] = await Promise.all([
		tryTakeSnapshot(cwd),
		findCheckout(cwd) && tryGit(() => readIdentity(top)),
	]);
	const fromGit = taken.ok ? {snapshot: taken.value} : {gitFailure: taken.reason};
	return {top, ...fromGit, identity: identity?.ok ? identity.value : undefined, database: databaseTarget(top)};
}

/** A branch that has been deleted ended where HEAD last left it. */
async function findLastCommit(top: string, branch: string): Promise<string | undefined> {
	const tip = await findBranchTip(top, branch);
	return tip ?? (await listHeadMoves(top)).findLast(move => branchLeftBy(move) === branch)?.before;
}

/** Uncommitted files belong to the folder, whichever branch it is on, so they stay as they were found. */
async function examineOwnBranch(cwd: string, branch: string | undefined): Promise<FolderFacts> {
	const facts = await examineFolder(cwd);
	const {top, snapshot} = facts;
	if (!snapshot || branch === undefined || branch === snapshot.branch) return facts;
	const found = await tryGit(async () => {
		const head = (await findLastCommit(top, branch)) ?? null;
		return {head, ...(head ? await readHistoryEnds(top, head) : {recentCommits: []})};
	});
	if (!found.ok) return {...facts, snapshot: undefined, gitFailure: found.reason};
	return {...facts, snapshot: {...snapshot, ...found.value, branch, upstream: null}, switchedTo: snapshot.branch};
}

async function examineLostWorktree(root: string, lost: LostFolder): Promise<FolderFacts> {
	const found = await tryGit(async () => {
		const head = await findLostCommit(root, lost);
		const {rootCommits, recentCommits} = await readHistoryEnds(root, head ?? 'HEAD');
		const loss = {...lost, head, rootCommits, recentCommits: head ? recentCommits : []};
		return {loss, identity: await readIdentity(root)};
	});
	const fromGit = found.ok ? found.value : {loss: lost, gitFailure: found.reason};
	return {top: lost.folder, ...fromGit, database: null};
}

export async function examineWorkFolder({
	cwd,
	root = findCheckout(cwd)?.main,
	lastBranch,
}: WorkFolder): Promise<FolderFacts> {
	const lost = root === undefined ? undefined : findLostFolder(root, cwd, lastBranch);
	if (!root || !lost) return examineOwnBranch(cwd, lastBranch);
	if (lost.around) return {...(await examineFolder(lost.around)), loss: lost};
	return examineLostWorktree(root, lost);
}

function describeLostWorktree({folder, branch, head, rootCommits = [], recentCommits = []}: Loss): Snapshot {
	const nothingLeft = {upstream: null, dirty: [], operation: null, conflicted: []};
	return {worktree: folder, branch: branch ?? null, head: head ?? null, rootCommits, recentCommits, ...nothingLeft};
}

export async function describeRepository(
	root: string,
	{snapshot, identity, loss, switchedTo}: FolderFacts,
	redactor: Redactor,
): Promise<Sidecar['repository']> {
	const state = snapshot ?? (loss && describeLostWorktree(loss));
	if (!state) return null;
	const paths = await redactor.cleanAll(state.dirty.map(({path}) => path));
	const dirty = state.dirty.map((file, index) => ({...file, path: paths[index] ?? ''}));
	for (const file of dirty) if (file.gitFailure) file.gitFailure = await redactor.clean(file.gitFailure);
	return {
		root,
		...state,
		dirty,
		recentCommits: await redactor.cleanAll(state.recentCommits),
		conflicted: await redactor.cleanAll(state.conflicted),
		identity,
		lostFolder: loss?.folder,
		switchedTo,
	};
}
