// This is where a first line becomes "delivered".
import {findSavedConversation} from '../agents/registry.js';
import {firstLine, holdsFirstLine} from '../model/handoffs/first-line.js';
import {firstLineDelivered, getHandoff, type Handoff} from '../model/handoffs/handoff.js';
import {changeJournal, readJournal, record} from '../model/journal.js';
import {runningSessions, type Session} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {type Judgement, judgeSighting, undoesSetback} from './judge-sighting.js';
import {confirmMessages} from './message-receipts.js';

/** Records a judgement of the handoff as it was read, and has the source stopped if the fork asked for that. */
export async function settleFirstLine(project: Project, judged: Handoff, session: string, judgement: Judgement) {
	const subject = {handoff: judged.id, session};
	const isFirstReceipt = await changeJournal(project, journal => {
		const handoff = getHandoff(journal, judged.id);
		if (!handoff || handoff.receipts[session]) return false;
		if (judgement.kind !== 'setback') {
			record(project, {type: judgement.kind === 'delivered' ? 'handoff.delivered' : 'handoff.presumed', ...subject});
			return !firstLineDelivered(handoff);
		}
		const {reason, isKept} = judgement;
		const sighting = handoff.sightings?.[session];
		const isNews = sighting?.at === judged.sightings?.[session]?.at && !sighting?.setback;
		if (isNews) record(project, {type: 'handoff.blocked', ...subject, reason, isKept});
		return false;
	});
	if (!isFirstReceipt || !judged.plan.stopsRun) return;
	const {startWorker} = await import('../store/jobs.js');
	startWorker(project, {job: 'stop-source', handoff: judged.id});
}

/** Settles the first line that a receiver's hook has seen, as far as its conversation shows what became of it. */
export async function confirmFirstLine(project: Project, handoff: Handoff, receiver: Session): Promise<void> {
	const sighting = handoff.sightings?.[receiver.id];
	if (!sighting) return;
	const judgement = await judgeSighting(project, receiver, sighting, text => holdsFirstLine(text, firstLine(handoff)));
	if (!judgement || (sighting.setback && !undoesSetback(judgement))) return;
	await settleFirstLine(project, handoff, receiver.id, judgement);
}

/** Does the work of a confirming process that was killed. It reads a transcript only for what is unsettled. */
export async function confirmReceipts(project: Project): Promise<void> {
	const journal = readJournal(project);
	for (const receiver of runningSessions(journal)) {
		const handoff = getHandoff(journal, receiver.handoff);
		if (handoff && !handoff.sightings?.[receiver.id]?.setback) await confirmFirstLine(project, handoff, receiver);
	}
	await confirmMessages(project);
}

/** A hook that was killed leaves a first line that arrived, with no sighting. */
async function findUnseenLine(project: Project, handoff: Handoff, receiver: Session): Promise<void> {
	const saved = await findSavedConversation(receiver);
	const fate = saved?.transcript.findFate({holds: text => holdsFirstLine(text, firstLine(handoff)), from: 0});
	if (fate?.kind === 'answered') await settleFirstLine(project, handoff, receiver.id, {kind: 'delivered'});
}

/** Asks each receiver's transcript, so that a line that arrived is neither waited for in vain nor sent again. */
export async function recoverReceipts(project: Project, id: string | undefined): Promise<void> {
	const journal = readJournal(project);
	const handoff = getHandoff(journal, id);
	if (!handoff) return;
	for (const receiver of handoff.receivers.flatMap(session => journal.sessions[session] ?? [])) {
		if (handoff.sightings?.[receiver.id]) await confirmFirstLine(project, handoff, receiver);
		else if (!handoff.receipts[receiver.id]) await findUnseenLine(project, handoff, receiver);
	}
}
