import {findCheckout, worktreeFolders} from '../../git/checkout.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import type {Project} from '../../store/project.js';
import {tryStat} from '../../system/files.js';

/** The source's folder; or the main checkout, if that was a worktree and has been removed. */
export const sourceFolder = (project: Project, handoff: Handoff) => (tryStat(handoff.cwd) ? handoff.cwd : project.root);

export function receiverFolder(project: Project, handoff: Handoff): string {
	const {cwd} = handoff.plan;
	if (!cwd) return sourceFolder(project, handoff);
	if (tryStat(cwd)) return cwd;
	// The worktree may have lost only the subfolder that was planned.
	const top = findCheckout(cwd)?.top;
	return top && worktreeFolders(project.root).includes(top) ? top : sourceFolder(project, handoff);
}
