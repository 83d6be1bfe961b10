import {produce} from 'immer';
import {branchExists, findRemoteTip} from '../../git/branches.js';
import {readBranch} from '../../git/checkout.js';
import type {Forge} from '../../git/pull-request.js';
import {exclusively, type Project} from '../../store/project.js';
import {askForgeAbout, linkPullRequest} from './checks.js';
import {takeFingerprints} from './fingerprints.js';
import {applyWorkFact, type StalePhase, stalePhases, type WorkFact, type WorkItem} from './item.js';
import {recordWork} from './store.js';

export type Inspection = {
	/** What resuming would record. */
	facts: WorkFact[];
	/** The item as it would then be. */
	next: WorkItem;
	stale: StalePhase[];
	branchGone: boolean;
	/** The item's branch, if the work goes on there and this folder is on another. */
	switchTo?: string;
	forge: Forge;
};

type BranchLocation = 'here' | 'local' | 'remote' | 'nowhere';

/** It throws if git fails, so that a failure is never taken for a branch that is gone. */
async function locateBranch(cwd: string, branch: string | undefined): Promise<BranchLocation> {
	if (branch === undefined || branch === readBranch(cwd)) return 'here';
	if (await branchExists(cwd, branch)) return 'local';
	return (await findRemoteTip(cwd, branch)) ? 'remote' : 'nowhere';
}

/** The reason that is stored when a stale phase is reopened. */
export const staleReason = ({phase, changed}: StalePhase) => `${phase} must be repeated: ${changed.join(', ')} changed`;

function reopenStale(stale: StalePhase[]): WorkFact[] {
	if (stale.length === 0) return [];
	const phases = stale.map(({phase}) => phase);
	return [{type: 'work.reopened', phases, reason: stale.map(staleReason).join('; '), branchGone: false}];
}

/** An item that has no phase called PLAN starts again from its first. */
function reopenFromPlan(item: WorkItem): WorkFact {
	const names = item.phases.map(({name}) => name);
	const phases = names.includes('PLAN') ? names.slice(names.indexOf('PLAN')) : names;
	return {type: 'work.reopened', phases, reason: `the branch ${item.branch} is gone`, branchGone: true};
}

function previewFacts(item: WorkItem, facts: WorkFact[]): WorkItem {
	const after = produce({item}, draft => {
		for (const fact of facts) applyWorkFact(draft, {...fact, at: Date.now()});
	});
	return after.item;
}

/** Finds what resuming would do. It changes nothing. */
export async function inspectWork(item: WorkItem, cwd: string): Promise<Inspection> {
	const forge = await askForgeAbout(item, cwd);
	const link = linkPullRequest(item, forge);
	// Work that is merged has no evidence left to renew, and its branch is expected to go.
	if (forge.pr?.state === 'MERGED') {
		return {facts: link, next: previewFacts(item, link), stale: [], branchGone: false, forge};
	}
	const place = await locateBranch(cwd, item.branch);
	if (place === 'nowhere') {
		const facts = [reopenFromPlan(item)];
		return {facts, next: previewFacts(item, facts), stale: [], branchGone: true, forge};
	}
	const stale = place === 'remote' ? [] : stalePhases(item, await takeFingerprints(item, cwd));
	const facts = [...reopenStale(stale), ...link];
	const switchTo = place === 'here' ? undefined : item.branch;
	return {facts, next: previewFacts(item, facts), stale, branchGone: false, switchTo, forge};
}

/** Records what an inspection found, and returns the item as it then is. */
export function resumeWork(project: Project, item: WorkItem, {facts}: Inspection): Promise<WorkItem> {
	return exclusively(project, 'work', () => recordWork(project, item.id, facts));
}
