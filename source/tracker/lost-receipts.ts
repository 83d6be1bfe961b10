import {findMarks} from '../agents/claude/transcript.js';
import {savedConversation} from '../agents/claude/transcript-files.js';
import {firstLine} from '../model/handoffs/first-line.js';
import {readJournal, record} from '../model/journal.js';
import type {Project} from '../store/project.js';

/**
 * A hook that was killed leaves a first line that arrived, with no receipt. The receiver's own transcript then stands
 * in for it, so that the line is neither waited for in vain nor sent again.
 */
export function recoverReceipts(project: Project, id: string | undefined): void {
	const {handoffs, sessions} = readJournal(project);
	const handoff = handoffs[id ?? ''];
	for (const session of handoff?.receivers.filter(receiver => !handoff.receipts[receiver]) ?? []) {
		const transcript = savedConversation(sessions[session]?.conversations ?? [])?.transcript;
		if (handoff && transcript && [...findMarks(transcript, [firstLine(handoff)]).values()].includes('arrived'))
			record(project, {type: 'handoff.delivered', handoff: handoff.id, session});
	}
}
