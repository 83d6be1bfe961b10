import {readJournal, record} from '../../model/journal.js';
import type {Project} from '../../store/project.js';

/** Records that a receiver has its first line, and has the source stopped if the fork asked for that. */
export async function receiveFirstLine(project: Project, session: string, handoff: string): Promise<void> {
	record(project, {type: 'handoff.delivered', handoff, session});
	const {handoffs, runs} = readJournal(project);
	const runToStop = handoffs[handoff]?.plan.stopsRun;
	if (!runToStop || !runs[runToStop]) return;
	const {startWorker} = await import('../../store/jobs.js');
	startWorker(project, {job: 'stop-source', handoff});
}
