// Removes a worktree that Forkline made, unless a session runs in it or it holds work.

import {join, resolve} from 'node:path';
import * as z from 'zod/mini';
import type {Agent} from '../../agents/agent.js';
import {builtInAgents} from '../../agents/registry.js';
import {explain, ForklineError} from '../../errors.js';
import {findBranchTip, hasRemote} from '../../git/branches.js';
import {findCheckout, findTopFolder} from '../../git/checkout.js';
import {wasMergedOnForge} from '../../git/github.js';
import {refuseIfBeingSetUp} from '../../git/provision.js';
import {findUnsavedFiles, findWorkInGit, listUnmergedCommits, nameFiles} from '../../git/unsaved-work.js';
import {findRecord, listWorktrees, readWorktreeKind, removeWorktree, type Worktree} from '../../git/worktrees.js';
import {hint, step} from '../../hints.js';
import {readJournal} from '../../model/journal.js';
import {runningSessions, type Session} from '../../model/sessions/session.js';
import {argument, type Caller, machineField, operation, yesField} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {tryStat} from '../../system/files.js';
import {readListingFailure, refresh} from '../../tracker/refresh.js';
import {readRunningCache} from '../../tracker/running-cache.js';
import {worktreeSchema} from './list.js';
import {describeIgnored, stopIt} from './text.js';

/** An agent that is broken or too old is still installed, and may have sessions. */
async function isInstalled(agent: Agent): Promise<boolean> {
	const launcher = await agent.launcher();
	try {
		await launcher.check();
		return true;
	} catch (error) {
		return !explain(error).code.endsWith('-missing');
	}
}

/** Whether any agent that can list its sessions is installed. */
async function hasListingAgent(): Promise<boolean> {
	const listing = builtInAgents.filter(agent => agent.processes);
	const installed = await Promise.all(listing.map(isInstalled));
	return installed.includes(true);
}

/** Brings the journal up to date. Returns why it may still lack a running session, if it may. */
async function refreshSessions(project: Project): Promise<string | undefined> {
	const askedAt = Date.now();
	await refresh(project, {force: true});
	const failure = readListingFailure(project);
	if (failure) return failure;
	// On a disk that takes no writes, `refresh` passes without having recorded what it found.
	const listedAt = readRunningCache(project)?.at ?? 0;
	return listedAt >= askedAt ? undefined : 'the list of running sessions could not be stored';
}

export const listRunningIn = (project: Project, path: string) =>
	runningSessions(readJournal(project)).filter(({cwd}) => findCheckout(cwd)?.top === path);

function refuseRunning({name, cwd}: Session): void {
	throw new ForklineError('in-use', `"${name}" is running in ${findTopFolder(cwd)}`, hint`${stopIt}`);
}

/** Returns the sessions in the worktree. It throws if `checkSession` does for one of them, or if Forkline cannot know. */
export async function refuseIfInUse(
	project: Project,
	path: string,
	checkSession: (session: Session) => void = refuseRunning,
): Promise<Session[]> {
	const failure = await refreshSessions(project);
	const users = listRunningIn(project, path);
	for (const user of users) checkSession(user);

	if (!failure) return users;
	const mayHaveSessions = runningSessions(readJournal(project)).length > 0 || (await hasListingAgent());
	if (!mayHaveSessions) return users;
	throw new ForklineError(
		'sessions-unknown',
		`Forkline cannot tell whether a session runs in ${path}: ${failure}`,
		hint`run ${step('doctor')}; if you know that none does, use \`git worktree remove\``,
	);
}

/** The worktree that a branch or a path names. It throws unless Forkline made it, and has finished making it. */
export async function findOwnWorktree(project: Project, query: string, verb: 'remove' | 'land'): Promise<Worktree> {
	const all = await listWorktrees(project.root);
	const worktree = all.find(({branch}) => branch === query) ?? all.find(({path}) => path === resolve(query));
	const onScreen = 'select a session that was started in a worktree';
	const listing = (lead: string) =>
		hint`${step('worktree list', {'--machine': false}, {inShell: `${lead}run % to see them`, onScreen})}`;
	if (!worktree) throw new ForklineError('not-found', `this project has no worktree "${query}"`, listing(''));
	if (worktree.ours) {
		refuseIfBeingSetUp(worktree.path);
		return worktree;
	}
	if (readWorktreeKind(worktree.path) === 'main') {
		const cause = `${worktree.path} is the main checkout, which Forkline did not make and will not ${verb}`;
		throw new ForklineError('not-ours', cause, listing('name a worktree that it made; '));
	}
	const next = `use \`git ${verb === 'land' ? 'merge' : 'worktree remove'}\` if you mean to`;
	throw new ForklineError('not-ours', `Forkline did not make ${worktree.path}, so it will not ${verb} it`, next);
}

export const unsavedWorkError = (path: string, files: string[], hint: string) =>
	new ForklineError('has-work', `${path} holds unsaved work: ${nameFiles(files)}`, hint);

/** Throws for what stands in the way of a removal, besides the worktree's own files and commits. */
export async function refuseIfPinned(path: string): Promise<void> {
	const inGit = await findWorkInGit(path);
	if (inGit) throw new ForklineError('has-work', `${path} ${inGit.work}`, inGit.hint);
	if (tryStat(join(findRecord(path), 'locked')))
		throw new ForklineError('git-failed', `${path} is locked`, 'run `git worktree unlock` on it, then try again');
}

/** A squash on the forge is not seen here until the next fetch, so the forge is asked too. */
export async function listUnlanded({root}: Project, {path, branch}: Worktree): Promise<string[]> {
	const commits = await listUnmergedCommits(root, path);
	const tip = commits.length > 0 && branch && (await findBranchTip(path, branch));
	const isPushed = tip && (await hasRemote(path));
	return isPushed && (await wasMergedOnForge(path, branch, tip)) ? [] : commits;
}

async function refuseUnmerged(project: Project, worktree: Worktree): Promise<void> {
	const {path, branch} = worktree;
	const commits = await listUnlanded(project, worktree);
	if (commits.length === 0) return;
	const advice = branch
		? hint`land it with ${step('worktree land', {name: branch, '--machine': false}, {onScreen: '%'})}`
		: 'merge it';
	const cause = `${path} holds unmerged work: ${commits.slice(0, 3).join('; ')}`;
	throw new ForklineError('has-work', cause, hint`${advice}, or delete it yourself`);
}

/** A yes covers only the ignored files and folders that were named before it. */
export function refuseUnnamed(path: string, ignored: string[], named: readonly string[]): void {
	const isNamed = new Set(named);
	const unnamed = ignored.filter(name => !isNamed.has(name));
	if (unnamed.length === 0) return;
	throw new ForklineError('plan-changed', `${path} has gained ${nameFiles(unnamed)} meanwhile`, 'try again');
}

/** `ignored` are the files and folders that go with the worktree. */
type Removable = Worktree & {ignored: string[]};

/** The worktree that a branch or a path names. It throws unless that worktree may be removed. */
export async function removableWorktree(
	project: Project,
	query: string,
	checkSession?: (session: Session) => void,
): Promise<Removable> {
	const worktree = await findOwnWorktree(project, query, 'remove');
	const {path} = worktree;
	await refuseIfInUse(project, path, checkSession);
	await refuseIfPinned(path);
	const {uncommitted, irreplaceable, ignored} = await findUnsavedFiles(path);
	const files = [...uncommitted, ...irreplaceable];
	const hint = uncommitted.length > 0 ? 'commit and merge it, or delete it yourself' : 'move it, or delete it yourself';
	if (files.length > 0) throw unsavedWorkError(path, files, hint);
	await refuseUnmerged(project, worktree);
	return {...worktree, ignored};
}

/** The screen names a worktree by any folder in it. One that is gone is not taken for a part of the checkout around it. */
export const readWorktreeName = ({via}: Caller, name: string) =>
	via === 'screen' && tryStat(name) ? findTopFolder(name) : name;

export const removeCommand = operation({
	name: 'worktree remove',
	summary: 'remove one, unless it holds unsaved or unmerged work; its branch stays',
	input: z.object({
		worktree: argument('<branch-or-path>', undefined, {names: 'folder'}),
		yes: yesField(),
		machine: machineField(),
		/** The ignored files and folders that were named before the yes. */
		agreed: z.optional(z.array(z.string())),
	}),
	output: () => z.object({worktree: worktreeSchema(), ignored: safe.list(safe.line, 100_000)}),
	effect: 'destroys',
	offeredTo: ['shell', 'screen', 'remote'],
	async run({project, caller}, input) {
		const {ignored, ...worktree} = await removableWorktree(project, readWorktreeName(caller, input.worktree));
		if (input.agreed) {
			refuseUnnamed(worktree.path, ignored, input.agreed);
			await removeWorktree(project.root, worktree.path);
		}
		return {worktree, ignored};
	},
	question: ({worktree: {path}, ignored}, {input}) => ({
		lines: describeIgnored(ignored),
		text: `Remove ${path}?`,
		yes: 'Remove it',
		agreed: {worktree: path, agreed: ignored},
		isAnswered: input.yes === true,
		refusal: {cause: `${path} was not removed`, losses: describeIgnored(ignored)},
	}),
	text: ({worktree}) => `Removed ${worktree.path}`,
});
