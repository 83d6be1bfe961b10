// What the receiver of a handoff from another machine is told besides its verdict.
import {clip} from '../../documents/write/spelling.js';
import {findTopFolder} from '../../git/checkout.js';
import {nameMachine} from '../../model/handoffs/edge.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import type {Project} from '../../store/project.js';
import {printable} from '../../text/printable.js';

/** The other machine chose some of these, so each stands between quotation marks that it cannot close. */
const quote = (text: string) => JSON.stringify(printable(clip(text, 240)));

function describeRoot(root: string, worktree: string): string {
	return root === worktree ? quote(root) : `${quote(root)}, in its worktree ${quote(worktree)}`;
}

/** Nothing for a handoff that was made on this machine. */
export function describeCarrying(project: Project, {origin, plan}: Handoff, cwd: string): string[] {
	if (!origin?.past) return [];
	const {root, worktree, work} = origin.past;
	const machine = quote(nameMachine(project, origin.machine));
	const branch = plan.madeBranch === undefined ? '' : `, on the new branch ${quote(plan.madeBranch)}`;
	const came = work.changes ? 'Its commits and its uncommitted changes came along' : 'Its commits came along';
	const there = `The document was written on another machine, ${machine}, where the project was at ${describeRoot(root, worktree)}.`;
	const top = findTopFolder(cwd);
	if (plan.cwd !== undefined && !`${plan.cwd}/`.startsWith(`${top}/`)) {
		const elsewhere = `Its code was put in another worktree${branch}, so check that this checkout has it.`;
		return [there, `Here it is at ${describeRoot(project.root, top)}. ${elsewhere}`];
	}
	return [
		there,
		`Here it is at ${describeRoot(project.root, top)}${branch}. Read the document's paths as paths in that worktree.`,
		`${came}. Ignored files, the environment and running programs did not.`,
	];
}
