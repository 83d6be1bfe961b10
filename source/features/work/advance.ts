import {redact} from '../../documents/secrets/redact.js';
import {ForklineError, usageError} from '../../errors.js';
import {findDefaultBranch} from '../../git/branches.js';
import {readBranch} from '../../git/checkout.js';
import {exclusively, type Project} from '../../store/project.js';
import {shortSlug, unusedName} from '../../text/slug.js';
import {takeFingerprints} from './fingerprints.js';
import {currentPhase, done, parseTicket, type WorkItem} from './item.js';
import {phaseName, readPhases} from './phases.js';
import {itemOnBranch, readItems, recordWork} from './store.js';

const plain = (goal: string) => goal.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').replace(/[.!]$/, '').trim();

function itemFor(items: readonly WorkItem[], goal: string, ticket = parseTicket(goal)): WorkItem | undefined {
	return items.find(
		item => [item.goal, item.id].map(plain).includes(plain(goal)) || (ticket !== undefined && item.ticket === ticket),
	);
}

/** The one that is named; else this branch's; else the latest that is not done. */
export function findItem(project: Project, cwd: string, query?: string): WorkItem {
	const items = readItems(project);
	const item =
		query === undefined
			? (itemOnBranch(items, readBranch(cwd)) ?? items.findLast(each => currentPhase(each) !== done) ?? items.at(-1))
			: itemFor(items, query);
	if (item) return item;
	throw new ForklineError(
		'not-found',
		`this project has no work item${query === undefined ? '' : ` "${query}"`}`,
		'start one with `forkline work start GOAL`',
	);
}

/** The same goal or ticket gives the same item, never a second attempt. */
export async function startWork(project: Project, cwd: string, given: {goal: string; ticket?: string; base?: string}) {
	const goal = await redact(given.goal.trim());
	const ticket = parseTicket(given.ticket ?? goal);
	if (!ticket && (given.ticket !== undefined || !shortSlug(goal)))
		throw usageError('that is neither a goal nor a ticket', 'give words, or a ticket such as 4821 or SHOP-12');
	const base = given.base ?? (await findDefaultBranch(cwd));
	return exclusively(project, 'work', () => {
		const items = readItems(project);
		const known = itemFor(items, goal, ticket);
		if (known) return {item: known, resumed: true};
		const id = unusedName(ticket ?? shortSlug(goal), name =>
			items.some(item => item.id.toLowerCase() === name.toLowerCase()),
		);
		return {
			item: recordWork(project, id, {
				type: 'work.started',
				id,
				goal,
				ticket,
				branch: readBranch(cwd),
				base,
				phases: readPhases(project.root),
			}),
			resumed: false,
		};
	});
}

export type Advance = {
	item?: string;
	phase?: string;
	evidence?: string;
	pending?: string[];
	pr?: number;
	branch?: string;
};

/** Work that began on the base branch moves to its own at the first phase finished there. Any other move must be asked for. */
function branchAfter(item: WorkItem, cwd: string, given: string | undefined): string | undefined {
	const here = readBranch(cwd);
	if (given !== undefined || !item.branch || item.branch === item.base || item.branch === here)
		return given ?? here ?? item.branch;
	throw new ForklineError(
		'wrong-branch',
		`work item ${item.id} is on ${item.branch}, and this is ${here ?? 'a detached HEAD'}`,
		'switch to that branch, or move the item with `--branch`',
	);
}

export function advanceWork(project: Project, cwd: string, advance: Advance): Promise<WorkItem> {
	return exclusively(project, 'work', async () => {
		const item = findItem(project, cwd, advance.item);
		const current = currentPhase(item);
		const phase = advance.phase === undefined ? current : phaseName(advance.phase);
		// Naming a finished phase renews its evidence, so a command that is run twice does not skip one.
		if (phase === done || (phase !== current && !item.finished[phase])) {
			const cause =
				current === done ? `work item ${item.id} is done` : `work item ${item.id} is in ${current}, not ${phase}`;
			throw new ForklineError('wrong-phase', cause, `its phases are ${item.phases.map(({name}) => name).join(', ')}`);
		}
		const branch = branchAfter(item, cwd, advance.branch);
		const basis = await takeFingerprints({branch, base: item.base}, cwd);
		const evidence = advance.evidence && (await redact(advance.evidence));
		const pending = await Promise.all((advance.pending ?? []).map(redact));
		return recordWork(
			project,
			item.id,
			{type: 'work.advanced', phase, evidence, basis, branch, pending},
			...(advance.pr ? [{type: 'work.linked', pr: advance.pr} as const] : []),
		);
	});
}
