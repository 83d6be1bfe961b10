// The ways to have attached terminals told. They load little unless there is something to do, and they never fail
// their caller: the status line is put right at the next change.

import {readAnnounced} from '../../model/sessions/announced.js';
import {queueUp} from '../../model/sessions/attention.js';
import type {Address} from '../../model/sessions/facts.js';
import type {Project} from '../../store/project.js';
import {readStoredSettings} from '../../store/settings.js';
import {attempt} from '../../system/files.js';
import {unlessDiskRefuses} from '../../tracker/refresh.js';
import {announceWants} from './announce.js';
import {listLive, readWantRecord} from './live.js';
import {markRead} from './mark-read.js';
import {startNotifying} from './notify-command.js';

export async function tellAttached(attachedTo?: Address): Promise<void> {
	if (attachedTo || readAnnounced()) await announceWants(attachedTo).catch(() => undefined);
	const hasCommand = attempt(() => readStoredSettings().notifyCommand) !== undefined;
	if (hasCommand && !attachedTo) await startNotifying().catch(() => undefined);
}

/** For what no hook reports, such as a session that was killed, hidden or renamed, or that waits at its start. */
export async function tellAttachedIfChanged(project: Project): Promise<void> {
	const announced = readAnnounced();
	if (!announced) return;
	const spell = (wants: object[]) =>
		wants
			.map(want => JSON.stringify(want))
			.sort()
			.join();
	const present = queueUp(listLive(project)).map(readWantRecord);
	const told = announced.wants.filter(({store}) => store === project.store);
	if (spell(present) !== spell(told)) await tellAttached();
}

/** The user has seen the session's last turn. A disk that takes no writes leaves it unread, and is no error. */
export function markSeen(project: Project, sessionId: string, attachedTo?: Address): Promise<void> {
	return unlessDiskRefuses(async () => {
		markRead(project, sessionId);
		await (attachedTo ? tellAttached(attachedTo) : tellAttachedIfChanged(project));
	});
}
