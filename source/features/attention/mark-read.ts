import {readJournal, record} from '../../model/journal.js';
import type {Address} from '../../model/sessions/facts.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import {hasOpenTurn} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {unlessDiskRefuses} from '../../tracker/refresh.js';
import {tellAttached, tellAttachedIfChanged} from './tell.js';

/** Records that the user has seen a session, if that is news. */
export function markRead(project: Project, id: string): void {
	const session = readJournal(project).sessions[id];
	if (!session) return;
	const reported = session.run && readRunStatus(project.store, session.run.id);
	// The record of a turn that has just ended may still be on its way.
	const hasJustEnded = reported?.status === 'idle' && hasOpenTurn(session, reported);
	if (session.turn?.isUnread || hasJustEnded) record(project, {type: 'session.seen', session: id});
}

/** The user has seen the session's last turn. A disk that takes no writes leaves it unread, and is no error. */
export function markSeen(project: Project, sessionId: string, attachedTo?: Address): Promise<void> {
	return unlessDiskRefuses(async () => {
		markRead(project, sessionId);
		await (attachedTo ? tellAttached(attachedTo) : tellAttachedIfChanged(project));
	});
}
