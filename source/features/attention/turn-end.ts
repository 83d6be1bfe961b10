// Records how a turn ended, and whether the user was there to see it.
import {readJournal, record} from '../../model/journal.js';
import type {RunStatus} from '../../model/sessions/run-status.js';
import type {Project} from '../../store/project.js';
import {makeClosingLine, makeOpeningLine} from './line.js';
import {isInSight} from './sight.js';

type Ending = {reply?: string; error?: string; outOfQuota?: boolean; endedAt?: number};

/** With no `endedAt`, a hook calls this, and it started as the turn ended. */
export async function recordTurnEnd(project: Project, status: RunStatus, ending: Ending): Promise<void> {
	const {outOfQuota, endedAt = Math.floor(Date.now() - process.uptime() * 1000)} = ending;
	const address = readJournal(project).sessions[status.session]?.run?.address;
	const [isSeen, error, said] = await Promise.all([
		isInSight(address),
		ending.error && makeOpeningLine(ending.error),
		ending.reply && makeClosingLine(ending.reply),
	]);
	const {session, promptedAt} = status;
	const line = error || said || undefined;
	// The session may have been forgotten meanwhile.
	if (readJournal(project).forgotten[session]) return;
	record(project, {type: 'turn.ended', session, promptedAt, endedAt, line, error, outOfQuota, isSeen});
}
