import {findSavedConversation} from '../agents/registry.js';
import {firstLine} from '../model/handoffs/first-line.js';
import {getHandoff} from '../model/handoffs/handoff.js';
import {readJournal, record} from '../model/journal.js';
import type {Project} from '../store/project.js';

/**
 * A hook that was killed leaves a first line that arrived, with no receipt. The receiver's own transcript then stands
 * in for it, so that the line is neither waited for in vain nor sent again.
 */
export async function recoverReceipts(project: Project, id: string | undefined): Promise<void> {
	const journal = readJournal(project);
	const handoff = getHandoff(journal, id);
	if (!handoff) return;
	const line = firstLine(handoff);
	for (const session of handoff.receivers) {
		if (handoff.receipts[session]) continue;
		const saved = await findSavedConversation(journal.sessions[session]);
		const hasArrived = saved?.transcript.findMarks([line]).get(line) === 'arrived';
		if (hasArrived) record(project, {type: 'handoff.delivered', handoff: handoff.id, session});
	}
}
