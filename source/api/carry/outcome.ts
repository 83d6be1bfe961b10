// For a command that waits for a transfer, and then says what came of it.
import {ForklineError} from '../../errors.js';
import {getHandoff} from '../../model/handoffs/handoff.js';
import {
	changeTransfer,
	findTransferFailure,
	isTransferring,
	readTransfer,
	type Transfer,
} from '../../model/handoffs/transfer.js';
import {readJournal} from '../../model/journal.js';
import {getSession} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {waitUntil} from '../../system/wait.js';
import {collectRemoteReceipts} from '../../tracker/remote-receipts.js';
import {type HandoffView, handoffView, type SessionView, sessionView} from '../../tracker/views.js';
import type {Place} from '../operations/operation.js';
import {type Ends, withEnds} from './ends.js';
import {explainStop} from './failure.js';

function requireTrip(project: Project, id: string): Transfer {
	const transfer = readTransfer(project, id);
	if (transfer) return transfer;
	throw new ForklineError('not-found', `handoff ${id} is no longer on its way`, 'see `forkline handoffs --all`');
}

const markCut = (project: Project, id: string) =>
	changeTransfer(project, id, transfer => transfer && {...transfer, wasCut: true});

function timeoutError({id, task, to, arrival, step}: Transfer, seconds: number): ForklineError {
	const cause = `"${task}" has no receipt after ${seconds} s`;
	if (!arrival?.receiver || !arrival.waitingFor)
		return new ForklineError(
			'timeout',
			step ? `${cause}: ${step}` : cause,
			`it goes on; see \`forkline retry ${id} --wait\``,
		);
	const receiver = to === null ? arrival.receiver.id : `${to}:${arrival.receiver.id}`;
	const hint = `run \`forkline attach ${receiver}\` and answer it`;
	return new ForklineError('timeout', `${cause}: its receiver waits at ${arrival.waitingFor}`, hint);
}

type Wait = {seconds: number; until: 'receiver' | 'receipt'; show: (step: string) => void};

/** If no receiver is to be opened, it returns once the handoff is there. */
export async function waitForTrip(project: Project, id: string, {seconds, until, show}: Wait): Promise<void> {
	async function isFinished(): Promise<boolean> {
		const transfer = requireTrip(project, id);
		if (transfer.isOver || (until === 'receiver' && isTransferring(transfer) && transfer.isOpened)) return true;
		show(transfer.step ?? '');
		if (isTransferring(transfer)) return false;
		// The worker may have written its last since the transfer was read.
		const left = requireTrip(project, id);
		const failure = findTransferFailure(left);
		if (until === 'receiver' && (!failure || failure.code === 'held')) return true;
		if (failure) throw new ForklineError(failure.code, failure.message, failure.hint);
		if (left.isOver || !left.open) return true;
		await collectRemoteReceipts(project);
		return false;
	}
	try {
		if (!(await waitUntil(isFinished, seconds * 1000, 40))) throw timeoutError(requireTrip(project, id), seconds);
	} catch (error) {
		await markCut(project, id);
		throw error;
	}
}

async function findHandoffView(project: Project, {source}: Ends, {id, from, to}: Transfer): Promise<HandoffView> {
	const journal = readJournal(project);
	const own = from === null || to === null ? getHandoff(journal, id) : undefined;
	if (own) return handoffView(project, journal, own);
	const found = (await source.far?.overview())?.handoffs.find(handoff => handoff.id === id);
	if (found) return {...found, machine: from};
	throw new ForklineError('not-found', `${source.name} has no handoff ${id}`, 'fork again');
}

async function findReceiverView(
	project: Project,
	{destination}: Ends,
	transfer: Transfer,
): Promise<SessionView | null> {
	const id = transfer.arrival?.receiver?.id;
	if (id === undefined) return null;
	if (!destination.far) {
		const own = getSession(readJournal(project), id);
		return own ? sessionView(project, own) : null;
	}
	const found = (await destination.far.overview({recentOnly: true})).sessions.find(session => session.id === id);
	return found ? {...found, machine: transfer.to} : null;
}

/** The handoff is this machine's copy if it has one, and else the source's. */
export async function describeTrip(place: Place, id: string) {
	const {project} = place;
	const transfer = requireTrip(project, id);
	try {
		return await withEnds(place, transfer, async ends => {
			const handoff = await findHandoffView(project, ends, transfer);
			return {transfer, handoff, session: await findReceiverView(project, ends, transfer)};
		});
	} catch (error) {
		await markCut(project, id);
		throw explainStop(transfer, error);
	}
}
