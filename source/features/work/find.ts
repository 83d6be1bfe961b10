import {ForklineError} from '../../errors.js';
import {readBranch} from '../../git/checkout.js';
import type {Project} from '../../store/project.js';
import {currentPhase, done, type WorkItem} from './item.js';
import {itemOnBranch, readItems} from './store.js';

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
