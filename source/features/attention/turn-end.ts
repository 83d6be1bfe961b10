// Records how a turn ended, and whether the user was there to see it.
import {readJournal, record} from '../../model/journal.js';
import type {RunStatus} from '../../model/sessions/run-status.js';
import type {Project} from '../../store/project.js';
import {makeClosingLine, makeOpeningLine} from './line.js';
import {isInSight} from './sight.js';

type Ending = {reply?: string; error?: string};

/** The hook that calls this started as the turn ended. */
export async function recordTurnEnd(project: Project, status: RunStatus, ending: Ending): Promise<void> {
	const endedAt = Math.floor(Date.now() - process.uptime() * 1000);
	const address = readJournal(project).sessions[status.session]?.run?.address;
	const [isSeen, error, said] = await Promise.all([
		isInSight(address),
		ending.error && makeOpeningLine(ending.error),
		ending.reply && makeClosingLine(ending.reply),
	]);
	const {session, promptedAt} = status;
	record(project, {type: 'turn.ended', session, promptedAt, endedAt, line: error || said || undefined, error, isSeen});
}
