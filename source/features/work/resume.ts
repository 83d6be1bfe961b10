import {ForklineError} from '../../errors.js';
import {branchExists, resolveCommit} from '../../git/branches.js';
import {readBranch} from '../../git/checkout.js';
import {askForge} from '../../git/github.js';
import {type Forge, pullRequestWords} from '../../git/pull-request.js';
import {exclusively, type Project} from '../../store/project.js';
import {pause} from '../../system/wait.js';
import {takeFingerprints} from './fingerprints.js';
import {applyWorkFact, currentPhase, pendingSteps, stalePhases, type WorkFact, type WorkItem} from './item.js';
import {recordWork} from './store.js';

/** The base branch has no pull request of its own. */
const forgeOf = (item: WorkItem, cwd: string) =>
	askForge(cwd, item.branch === item.base ? undefined : item.branch, item.ticket);

const linkTo = (item: WorkItem, {pr}: Forge): WorkFact[] =>
	pr && (pr.number !== item.pr || pr.checks !== item.checks)
		? [{type: 'work.linked', pr: pr.number, checks: pr.checks}]
		: [];

function replanning({phases, branch}: WorkItem): WorkFact {
	const from = Math.max(
		0,
		phases.findIndex(({name}) => name === 'PLAN'),
	);
	return {
		type: 'work.reopened',
		phases: phases.slice(from).map(({name}) => name),
		reason: `the branch ${branch} is gone`,
		branchGone: true,
	};
}

/** What resuming would record, and the item as it would then be. It changes nothing. */
export async function inspectWork(item: WorkItem, cwd: string) {
	const {branch} = item;
	const forge = await forgeOf(item, cwd);
	const merged = forge.pr?.state === 'MERGED';
	const absent = branch !== undefined && branch !== readBranch(cwd) && !(await branchExists(cwd, branch));
	const branchGone = absent && !merged && !(await resolveCommit(cwd, `refs/remotes/origin/${branch}`));
	const stale = absent || merged ? [] : stalePhases(item, await takeFingerprints(item, cwd));
	const staleWords = stale.map(({phase, changed}) => `${phase} must be repeated: ${changed.join(', ')} changed`);
	const reopened: WorkFact[] =
		stale.length > 0
			? [
					{
						type: 'work.reopened',
						phases: stale.map(({phase}) => phase),
						reason: staleWords.join('; '),
						branchGone: false,
					},
				]
			: [];
	const facts = branchGone ? [replanning(item)] : [...reopened, ...linkTo(item, forge)];
	const after = {item: structuredClone(item)};
	for (const fact of facts) applyWorkFact(after, {...fact, at: Date.now()});
	const advice = [
		branchGone &&
			`The branch ${branch} is gone, so the work must be planned again. What was recorded stays in the item's events.`,
		!branchGone && !merged && branch && branch !== readBranch(cwd) && `Switch to ${branch} first.`,
		...staleWords,
		forge.pr &&
			`Pull request ${pullRequestWords(forge.pr)}.${forge.pr.state === 'OPEN' ? ' Use it; open no other.' : ''}`,
		forge.unavailable && `The forge is unavailable: ${forge.unavailable}.`,
	];
	return {facts, next: after.item, stale, branchGone, forge, advice: advice.filter(line => typeof line === 'string')};
}

export type Inspection = Awaited<ReturnType<typeof inspectWork>>;

export const inspectionLines = (item: WorkItem, {next, advice}: Inspection) => [
	`Work item: ${item.id}${item.goal === item.id ? '' : `, ${item.goal}`}`,
	`Phase: ${currentPhase(item)}${currentPhase(next) === currentPhase(item) ? '' : `, going back to ${currentPhase(next)}`}`,
	`Branch: ${item.branch ?? 'none'}`,
	`PR: ${next.pr ? `#${next.pr}` : 'none'}`,
	`Pending: ${pendingSteps(next).join(', ') || 'none'}`,
	...advice,
];

export const resumeWork = (project: Project, item: WorkItem, {facts}: Pick<Inspection, 'facts'>) =>
	exclusively(project, 'work', () => recordWork(project, item.id, ...facts));

/** Asks until the pull request's checks have an outcome, at first often and then every half minute. */
export async function watchChecks(
	project: Project,
	item: WorkItem,
	cwd: string,
	seconds: number,
	keep: boolean,
): Promise<Forge> {
	const deadline = process.uptime() + seconds;
	for (let interval = 1; ; interval = Math.min(30, interval * 2)) {
		const forge = await forgeOf(item, cwd);
		if (keep) await resumeWork(project, item, {facts: linkTo(item, forge)});
		if (forge.pr ? forge.pr.checks !== 'pending' : !forge.unavailable || interval === 1) return forge;
		if (process.uptime() >= deadline)
			throw new ForklineError(
				'timeout',
				`the checks have no outcome after ${seconds} s`,
				'run it again to go on watching',
			);
		await pause(Math.min(interval, deadline - process.uptime()) * 1000);
	}
}
