// Where work items are kept, and how one is found.
import {join} from 'node:path';
import {ForklineError} from '../../errors.js';
import {readBranch} from '../../git/checkout.js';
import {defineLog} from '../../store/log.js';
import {createStore, type Project, storeFormat} from '../../store/project.js';
import {attempt, listFolder, makeFolder, writeWhole} from '../../system/files.js';
import {
	applyWorkFact,
	currentPhase,
	done,
	type WorkFact,
	type WorkItem,
	type WorkState,
	workFacts,
	workView,
} from './item.js';

const workLog = defineLog<WorkFact, WorkState>({
	facts: workFacts,
	empty: () => ({}),
	apply: applyWorkFact,
});

const workFolder = (project: Project) => join(project.store, 'work');
const itemFolder = (project: Project, id: string) => join(workFolder(project), id.toLowerCase());
const eventsPath = (project: Project, id: string) => join(itemFolder(project, id), 'events.jsonl');

const readItem = (project: Project, id: string) => workLog.read(eventsPath(project, id)).state.item;

/** The item that changed last comes last. */
export function readItems(project: Project): WorkItem[] {
	const items = listFolder(workFolder(project)).flatMap(name => attempt(() => readItem(project, name)) ?? []);
	return items.sort((one, other) => one.changedAt - other.changedAt);
}

/** The latest item on a branch that is not done. A done item still counts on a branch of its own. */
export function itemOnBranch(items: readonly WorkItem[], branch: string | undefined): WorkItem | undefined {
	const onBranch = items.filter(item => item.branch === branch);
	return onBranch.findLast(item => currentPhase(item) !== done) ?? onBranch.findLast(item => item.base !== branch);
}

/** Returns the item as it is afterwards. `events.jsonl` is the truth; `state.json` is its fold, for other programs to read. */
export function recordWork(project: Project, id: string, facts: readonly WorkFact[]): WorkItem {
	createStore(project);
	makeFolder(itemFolder(project, id));
	if (facts.length > 0) workLog.append(eventsPath(project, id), facts);
	const item = readItem(project, id);
	if (!item) throw new Error(`the work item ${id} has no start in its events`);
	const state = JSON.stringify({v: storeFormat, ...workView(item)}, undefined, '\t');
	writeWhole(join(itemFolder(project, id), 'state.json'), `${state}\n`);
	return item;
}

const ticketPatterns = [
	/^#?(\d+)(?:$|:)/,
	/^#(\d+)\s/,
	/^([A-Z][A-Z0-9]+-\d+)(?:$|[:\s])/,
	/^https?:\S+\/issues\/(\d+)/,
];

/** The ticket that a goal is or starts with: `4821`, `#4821 …`, `SHOP-12 …`, or an issue's URL. */
export function parseTicket(goal: string): string | undefined {
	return ticketPatterns.map(pattern => pattern.exec(goal.trim())?.[1]).find(Boolean);
}

/** Goals that differ only in case, spaces or a last full stop are the same goal. */
const normalise = (goal: string) =>
	goal.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').replace(/[.!]$/, '').trim();

/** The item with this goal, id or ticket. */
export function matchItem(items: readonly WorkItem[], goal: string, ticket = parseTicket(goal)): WorkItem | undefined {
	const wanted = normalise(goal);
	return items.find(item => {
		const hasTicket = ticket !== undefined && item.ticket === ticket;
		return hasTicket || normalise(item.goal) === wanted || normalise(item.id) === wanted;
	});
}

function chooseDefaultItem(items: readonly WorkItem[], branch: string | undefined): WorkItem | undefined {
	return itemOnBranch(items, branch) ?? items.findLast(item => currentPhase(item) !== done) ?? items.at(-1);
}

/** The item that is named; else this branch's; else the latest that is not done. */
export function findItem(project: Project, cwd: string, query?: string): WorkItem {
	const items = readItems(project);
	const item = query === undefined ? chooseDefaultItem(items, readBranch(cwd)) : matchItem(items, query);
	if (item) return item;
	const cause = query === undefined ? 'this project has no work item' : `this project has no work item "${query}"`;
	throw new ForklineError('not-found', cause, 'start one with `forkline work start GOAL`');
}
