// Records how a turn ended, and whether the user was there to see it.
import {listClients} from '../../hosts/tmux/server.js';
import {listViewers} from '../../hosts/viewers.js';
import {readJournal, record} from '../../model/journal.js';
import type {Address} from '../../model/sessions/facts.js';
import type {RunStatus} from '../../model/sessions/run-status.js';
import type {Project} from '../../store/project.js';
import {findReset, makeOpeningLine, readEnding} from './summary-line.js';

/** Whether a terminal is known to show the session at this address. */
async function isOnScreen(address: Address | undefined): Promise<boolean> {
	if (!address) return false;
	if (address.host === 'background') return listViewers().some(({job}) => job === address.job);
	return (await listClients(address.socket)).some(({pane}) => pane === address.pane);
}

type Ending = {reply?: string; error?: string; outOfQuota?: boolean; endedAt?: number};

/** With no `endedAt`, a hook calls this, and it started as the turn ended. */
export async function recordTurnEnd(project: Project, status: RunStatus, ending: Ending): Promise<void> {
	const {outOfQuota, endedAt = Math.floor(Date.now() - process.uptime() * 1000)} = ending;
	const address = readJournal(project).sessions[status.session]?.run?.address;
	const [isSeen, error, said] = await Promise.all([
		isOnScreen(address),
		ending.error && makeOpeningLine(ending.error),
		ending.reply ? readEnding(ending.reply) : undefined,
	]);
	const {session, promptedAt} = status;
	const line = error || said?.line || undefined;
	const asks = said?.asks || undefined;
	const resets = outOfQuota ? findReset(ending.error ?? '') : undefined;
	// The session may have been forgotten meanwhile.
	if (readJournal(project).forgotten[session]) return;
	record(project, {type: 'turn.ended', session, promptedAt, endedAt, line, error, asks, outOfQuota, resets, isSeen});
}
