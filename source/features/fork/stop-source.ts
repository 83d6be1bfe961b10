import {firstLineDelivered} from '../../model/handoffs/handoff.js';
import {readJournal} from '../../model/journal.js';
import {sessionOfRun} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {stopSession} from '../sessions/stop.js';

/** Carries out `--stop-source`: only after the receipt, and only for the process that was forked. */
export async function stopSource(project: Project, id: string): Promise<void> {
	const journal = readJournal(project);
	const handoff = journal.handoffs[id];
	if (!handoff?.plan.stopsRun || !firstLineDelivered(handoff)) return;
	const source = sessionOfRun(journal, handoff.plan.stopsRun);
	if (source) await stopSession(project, source.id);
}
