import {firstLine, holdsFirstLine} from '../../model/handoffs/first-line.js';
import {readJournal, record} from '../../model/journal.js';
import {findMarkedIds} from '../../model/messages/envelope.js';
import {lowerFlag} from '../../model/messages/inbox.js';
import {changeMessages, readMessages, recordMessages} from '../../model/messages/log.js';
import {queuedFor} from '../../model/messages/message.js';
import type {RunStatus} from '../../model/sessions/run-status.js';
import type {Project} from '../../store/project.js';
import {printable} from '../../text/printable.js';
import {launchedAs} from '../../tracker/caller.js';

async function receiveFirstLine(project: Project, session: string, handoff: string): Promise<void> {
	record(project, {type: 'handoff.delivered', handoff, session});
	const {handoffs, runs} = readJournal(project);
	if (runs[handoffs[handoff]?.plan.stopsRun ?? ''])
		(await import('../../store/jobs.js')).startWorker(project, {job: 'stop-source', handoff});
}

/** The receipt of another agent, whose hook gives the prompt as Claude's does. */
export async function takeAgentReceipt(prompt: string): Promise<void> {
	const receiver = launchedAs(process.env.FORKLINE_RECEIVER);
	if (!receiver) return;
	const {sessions, handoffs} = readJournal(receiver.project);
	const handoff = handoffs[sessions[receiver.id]?.handoff ?? ''];
	if (handoff && !handoff.receipts[receiver.id] && holdsFirstLine(prompt, firstLine(handoff)))
		await receiveFirstLine(receiver.project, receiver.id, handoff.id);
}

function receiveMessages(project: Project, live: RunStatus, ids: string[]): Promise<string> {
	return changeMessages(project, state => {
		const seen = [...new Set(ids)]
			.flatMap(id => state.messages[id] ?? [])
			.filter(({run, wasClaimed, state}) => run === live.run && wasClaimed && state !== 'delivered');
		recordMessages(
			project,
			...seen.map(({id}) => ({type: 'message.delivered', message: id, to: live.session}) as const),
		);
		if (queuedFor(readMessages(project), live.run).length === 0) lowerFlag(project.store, live.run);
		// Claude's screen does not show what woke it.
		return seen.map(({from, text}) => printable(`Message from ${from.name}: ${text}`)).join('\n');
	});
}

/** This is where "delivered" is written: the session's own hook has seen the text. */
export async function takeReceipts(project: Project, live: RunStatus, prompt: string) {
	if (!live.prompted) record(project, {type: 'session.prompted', session: live.session});
	const arrived = live.expects && holdsFirstLine(prompt, live.expects.line) ? live.expects : undefined;
	if (arrived) await receiveFirstLine(project, live.session, arrived.handoff);
	const marked = findMarkedIds(prompt);
	const notice = marked.length > 0 ? await receiveMessages(project, live, marked) : undefined;
	return {notice, expects: arrived ? undefined : live.expects};
}
