import type {Project} from '../../store/project.js';
import {unlessDiskRefuses} from '../../tracker/refresh.js';
import {markRead} from '../attention/mark-read.js';

/** The user has seen the session's last turn. A disk that takes no writes leaves it unread, and is no error. */
export function markSeen(project: Project, sessionId: string): Promise<void> {
	return unlessDiskRefuses(async () => {
		markRead(project, sessionId);
	});
}
