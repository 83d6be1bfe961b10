// A work item's pull request, and the wait for its checks.
import {ForklineError} from '../../errors.js';
import {askForge} from '../../git/github.js';
import type {Forge} from '../../git/pull-request.js';
import {exclusively, type Project} from '../../store/project.js';
import {pause} from '../../system/wait.js';
import type {WorkFact, WorkItem} from './item.js';
import {recordWork} from './store.js';

/** The base branch has no pull request of its own. */
export function askForgeAbout({branch, base, ticket}: WorkItem, cwd: string): Promise<Forge> {
	return askForge(cwd, branch === base ? undefined : branch, ticket);
}

/** The fact to record if the forge's answer is news to the item. */
export function linkPullRequest(item: WorkItem, {pr}: Forge): WorkFact[] {
	if (!pr || (pr.number === item.pr && pr.checks === item.checks)) return [];
	return [{type: 'work.linked', pr: pr.number, checks: pr.checks}];
}

/** A forge that has answered once and is then unavailable may come back, so the watch goes on. */
function isWatchOver({pr, unavailable}: Forge, isFirstAnswer: boolean): boolean {
	if (pr) return pr.checks !== 'pending';
	return !unavailable || isFirstAnswer;
}

/** With `record`, each change that is seen is recorded in the item. */
type Watch = {cwd: string; seconds: number; record: boolean};

/** Asks until the checks have an outcome, at first often and then every half minute. Returns the item as it then is. */
export async function watchChecks(
	project: Project,
	watched: WorkItem,
	{cwd, seconds, record}: Watch,
): Promise<{item: WorkItem; forge: Forge}> {
	const deadline = process.uptime() + seconds;
	let item = watched;
	for (let round = 0; ; round++) {
		const forge = await askForgeAbout(item, cwd);
		const facts = linkPullRequest(item, forge);
		if (record) item = await exclusively(project, 'work', () => recordWork(project, watched.id, facts));
		if (isWatchOver(forge, round === 0)) return {item, forge};
		const secondsLeft = deadline - process.uptime();
		if (secondsLeft <= 0) {
			throw new ForklineError(
				'timeout',
				`the checks have no outcome after ${seconds} s`,
				'run it again to go on watching',
			);
		}
		await pause(Math.min(2 ** round, 30, secondsLeft) * 1000);
	}
}
