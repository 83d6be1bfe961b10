// What goes on beside the wait for a dialog's answer.
import {noteSteps} from '../features/attention/steps.js';
import {tellAttached} from '../features/attention/tell.js';
import {readJournal} from '../model/journal.js';
import {readRequestView} from '../model/requests/request.js';
import {isAnnounced} from '../model/sessions/announced.js';
import {localSessions} from '../model/sessions/session.js';
import {settleAttentionLater} from '../store/workers.js';
import {waitUntil} from '../system/wait.js';
import type {Caller} from '../tracker/caller.js';

/** Announces the dialog, and notes what it asks. `answered` settles when this hook has no more to wait for. */
export async function followDialog({project, pid}: Caller, answered: Promise<unknown>): Promise<void> {
	const session = localSessions(readJournal(project)).find(({run}) => run?.process?.pid === pid);
	if (!session) return;
	let isOver = false;
	void answered.finally(() => (isOver = true)).catch(() => undefined);
	// The agent may end this hook by a signal when its dialog is answered there.
	process.on('exit', () => {
		if (isAnnounced(session.id)) settleAttentionLater(project, session.id);
	});
	await tellAttached();
	await waitUntil(() => isOver || readRequestView(project, session), 3000);
	if (!isOver) await noteSteps(project);
}
