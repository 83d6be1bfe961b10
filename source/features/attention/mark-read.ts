import {readJournal, record} from '../../model/journal.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import {hasOpenTurn} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';

/** Records that the user has seen a session, if that is news. */
export function markRead(project: Project, id: string): void {
	const session = readJournal(project).sessions[id];
	if (!session) return;
	const reported = session.run && readRunStatus(project.store, session.run.id);
	// The record of a turn that has just ended may still be on its way.
	const hasJustEnded = reported?.status === 'idle' && hasOpenTurn(session, reported);
	if (session.turn?.isUnread || session.nearlyFull === 'unseen' || hasJustEnded)
		record(project, {type: 'session.seen', session: id});
}
