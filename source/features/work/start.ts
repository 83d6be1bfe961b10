import {redact} from '../../documents/secrets/redact.js';
import {usageError} from '../../errors.js';
import {findDefaultBranch} from '../../git/branches.js';
import {readBranch} from '../../git/checkout.js';
import {exclusively, type Project} from '../../store/project.js';
import {shortSlug, unusedName} from '../../text/slug.js';
import {readPhases} from './phases.js';
import {matchItem, parseTicket, readItems, recordWork} from './store.js';

/** The same goal or ticket gives the same item, never a second attempt. */
export async function startWork(project: Project, cwd: string, given: {goal: string; ticket?: string; base?: string}) {
	const goal = await redact(given.goal.trim());
	const ticket = parseTicket(given.ticket ?? goal);
	const wantedId = ticket ?? shortSlug(goal);
	const isBadTicket = given.ticket !== undefined && !ticket;
	if (isBadTicket || !wantedId) {
		throw usageError('that is neither a goal nor a ticket', 'give words, or a ticket such as 4821 or SHOP-12');
	}
	const base = given.base ?? (await findDefaultBranch(cwd));
	return exclusively(project, 'work', () => {
		const items = readItems(project);
		const known = matchItem(items, goal, ticket);
		if (known) return {item: known, resumed: true};
		const id = unusedName(wantedId, name => items.some(item => item.id.toLowerCase() === name.toLowerCase()));
		const branch = readBranch(cwd);
		const phases = readPhases(project.root);
		const item = recordWork(project, id, [{type: 'work.started', id, goal, ticket, branch, base, phases}]);
		return {item, resumed: false};
	});
}
