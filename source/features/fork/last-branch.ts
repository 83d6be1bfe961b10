import {findSavedConversation} from '../../agents/registry.js';
import type {TranscriptEvent} from '../../agents/transcript.js';
import {readBranch} from '../../git/checkout.js';
import {findLostFolder} from '../../git/lost-worktree.js';
import {readJournal} from '../../model/journal.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';

async function findBranchInTranscript(session: Session): Promise<string | undefined> {
	// An agent writes `HEAD` where it sees no branch, as it does once its folder is gone.
	const namesBranch = ({where}: TranscriptEvent) =>
		Boolean(where?.branch) && where?.branch !== 'HEAD' && `${where?.cwd}/`.startsWith(`${session.cwd}/`);
	const saved = await findSavedConversation(session);
	return saved?.transcript.lastEvent(namesBranch)?.where?.branch;
}

function findBranchInJournal(project: Project, {cwd}: Session): string | undefined {
	const branches = Object.values(readJournal(project).handoffs).flatMap(handoff => {
		if (handoff.cwd === cwd) return handoff.branch ?? [];
		return handoff.plan.cwd === cwd ? (handoff.plan.madeBranch ?? []) : [];
	});
	return branches.at(-1);
}

/** The branch that a session's folder is on; if the folder has been deleted, the one that it was last seen on. */
export async function findLastBranch(project: Project, session: Session): Promise<string | undefined> {
	const lost = findLostFolder(project.root, session.cwd);
	if (!lost) return readBranch(session.cwd);
	if (lost.record) return lost.branch ?? undefined;
	return (await findBranchInTranscript(session)) ?? findBranchInJournal(project, session);
}
