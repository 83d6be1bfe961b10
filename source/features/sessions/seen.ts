import type {Address} from '../../model/sessions/facts.js';
import type {Project} from '../../store/project.js';
import {unlessDiskRefuses} from '../../tracker/refresh.js';
import {markRead} from '../attention/mark-read.js';
import {tellAttached, tellAttachedIfChanged} from '../attention/tell.js';

/** The user has seen the session's last turn. A disk that takes no writes leaves it unread, and is no error. */
export function markSeen(project: Project, sessionId: string, attachedTo?: Address): Promise<void> {
	return unlessDiskRefuses(async () => {
		markRead(project, sessionId);
		await (attachedTo ? tellAttached(attachedTo) : tellAttachedIfChanged(project));
	});
}
