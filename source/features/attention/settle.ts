// The job that a hook starts when a session may have stopped wanting the user, so that the session need not wait for it.
import {getAgent} from '../../agents/registry.js';
import {readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {isAlive} from '../../system/process.js';
import {waitUntil} from '../../system/wait.js';
import {refreshRunning} from '../../tracker/refresh.js';
import {sessionView} from '../../tracker/views.js';
import {tellAttached} from './tell.js';
import {countUsage} from './usage.js';

/** No hook fires when a dialog is answered in the session, so only the agent's list shows that it has closed. */
async function waitForDialogToClose(project: Project, id: string): Promise<void> {
	function isInDoubt(): boolean {
		const session = readJournal(project).sessions[id];
		const view = session && sessionView(project, session);
		return view?.status === 'waiting' && !view.request && getAgent(view.agent).processes !== undefined;
	}
	for (let asked = 0; asked < 2 && isInDoubt(); asked++) await refreshRunning(project, true);
}

export async function settleAttention(project: Project, id: string): Promise<void> {
	await waitForDialogToClose(project, id);
	await tellAttached();

	// The agent saves its cost as it exits, after its last hook.
	const process = readJournal(project).sessions[id]?.ended?.process;
	if (process && (await waitUntil(() => !isAlive(process), 10_000, 50))) await countUsage(project, id);
}
