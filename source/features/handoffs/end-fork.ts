import {isWatched} from '../../agents/registry.js';
import {firstLineDelivered, type Handoff} from '../../model/handoffs/handoff.js';
import {clearProgress} from '../../model/handoffs/scribe-progress.js';
import {type Journal, record} from '../../model/journal.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {isAlive, type Process, signalGroup} from '../../system/process.js';
import {waitUntil} from '../../system/wait.js';

export const runningScribe = ({worker}: Handoff) =>
	worker && !worker.wrote && isAlive(worker.process) ? worker.process : undefined;

/** Call it under the journal's lock. A document is stored under that too, so the scribe cannot be half-way through it. */
export async function killScribe(project: Project, id: string, scribe: Process): Promise<void> {
	signalGroup(scribe, 'SIGKILL');
	await waitUntil(() => !isAlive(scribe), 3000);
	record(project, {type: 'handoff.failed', handoff: id, reason: 'cancelled'});
	clearProgress(project, id);
}

/** The receivers that are starting up. One whose agent reports nothing may be at work, so it is not among them. */
export const listStartingReceivers = (journal: Journal, handoff: Handoff): Session[] =>
	handoff.receivers
		.flatMap(id => journal.sessions[id] ?? [])
		.filter(each => each.run && !each.prompted && !handoff.receipts[each.id] && isWatched(each));

/** Ends what is left to do of a fork. Call it under the journal's lock, and stop the receivers that it returns after. */
export async function endFork(project: Project, journal: Journal, handoff: Handoff): Promise<Session[]> {
	if (firstLineDelivered(handoff)) return [];
	const scribe = runningScribe(handoff);
	if (scribe) await killScribe(project, handoff.id, scribe);
	if (handoff.plan.stopsRun) {
		const outcome = 'not stopped: the handoff was archived';
		record(project, {type: 'handoff.source-settled', handoff: handoff.id, outcome});
	}
	return listStartingReceivers(journal, handoff);
}
