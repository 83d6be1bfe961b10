// The source's side of a fork or an open that was asked for on behalf of another machine.
import {errorCode, explain} from '../../errors.js';
import {listSampleCommits} from '../../git/pack.js';
import {readHandoff} from '../../model/find.js';
import {documentExists, firstLineDelivered, getHandoff, type Handoff} from '../../model/handoffs/handoff.js';
import type {Arrival} from '../../model/handoffs/remote.js';
import {readProgress} from '../../model/handoffs/scribe-progress.js';
import type {TransferOptions, Writing} from '../../model/handoffs/transfer.js';
import {readJournal, record} from '../../model/journal.js';
import type {Identity} from '../../store/machines.js';
import {oneAtATime, type Project} from '../../store/project.js';
import {startWorker} from '../../store/workers.js';
import {findWork, refusePointers, type WorkToCarry} from '../carry/find-work.js';
import {locateHandoffWork, outlineHandoff} from '../carry/pack.js';
import {removeParcels, sumFile} from '../carry/parcel.js';
import {runningScribe} from '../handoffs/end-fork.js';
import {handoffToOpen} from '../handoffs/find-document.js';
import {readCurrentSession} from '../sessions/current-state.js';
import {lookUpSession} from '../sessions/look-up.js';
import {startFork} from './fork.js';
import {findLastBranch} from './last-branch.js';
import {checkOpenable, refuseArchived} from './open.js';
import {draftDocument, startScribe} from './scribe.js';
import {tryStopSource} from './stop-source.js';
import {waitForHandoff} from './wait.js';

async function locateSessionWork(project: Project, id: string): Promise<WorkToCarry> {
	const session = await readCurrentSession(project, id);
	return {cwd: session.cwd, branch: await findLastBranch(project, session)};
}

type Survey = {session?: string; handoff?: string; isCarried: boolean; withChanges?: boolean};

export async function surveySource(project: Project, folder: string, survey: Survey) {
	const handoff = survey.handoff === undefined ? undefined : await handoffToOpen(project, survey.handoff, folder);
	const {id} = handoff ?? (await lookUpSession(project, survey.session ?? ''));
	let landmarks: string[] = [];
	if (survey.isCarried) {
		if (handoff) refuseArchived(handoff);
		const place = handoff ? locateHandoffWork(handoff) : await locateSessionWork(project, id);
		const {top, head} = await findWork(project, place, survey.withChanges);
		landmarks = await listSampleCommits(top, head);
	}
	const sum = handoff && documentExists(handoff) ? sumFile(handoff.path) : null;
	const receipts = handoff?.receivers.filter(session => handoff.receipts[session] !== undefined).length ?? 0;
	return {id, landmarks, sum, receipts, isSent: handoff?.sent !== undefined};
}

type Order = {
	handoff: string;
	writing?: Writing;
	to?: Identity;
	/** Commits that the other machine has. With them, the code is checked before a scribe starts. */
	known?: string[];
	wishes: TransferOptions;
	open: boolean;
	edit?: boolean;
	noModel?: boolean;
};

async function checkCode(project: Project, place: WorkToCarry, {known, wishes: {withChanges}}: Order): Promise<void> {
	if (known) await refusePointers(await findWork(project, place, withChanges), known, withChanges);
}

async function makeHandoff(project: Project, order: Order, writing: Writing): Promise<void> {
	const {handoff: id, to, wishes, open, edit} = order;
	if (to) {
		const session = await lookUpSession(project, writing.source);
		await checkCode(project, {cwd: session.cwd, branch: await findLastBranch(project, session)}, order);
	}
	const noModel = writing.noModel || (order.noModel && writing.from === undefined);
	try {
		await startFork(project, {...writing, ...(to ? {open: false} : {...wishes, open}), noModel, edit, id, to});
	} catch (error) {
		// To its caller, an error means that nothing was made.
		if (!getHandoff(readJournal(project), id)) throw error;
		record(project, {type: 'handoff.failed', handoff: id, reason: explain(error).message});
	}
}

async function goOn(project: Project, handoff: Handoff, order: Order): Promise<void> {
	const {id} = handoff;
	const {to, open, edit, noModel} = order;
	if (to || !documentExists(handoff)) refuseArchived(handoff);
	// A document that was written and is gone is restored, not written again.
	if (handoff.generation !== undefined || !handoff.stored) checkOpenable(handoff);
	if (to) await checkCode(project, locateHandoffWork(handoff), order);
	if (to) record(project, {type: 'handoff.sent', handoff: id, to});
	if (documentExists(handoff) || runningScribe(handoff)) return;
	if (noModel) await draftDocument(project, id);
	else if (!edit) await startScribe(project, id, open && !to);
}

export function beginSending(project: Project, order: Order) {
	const {handoff: id, writing} = order;
	return oneAtATime(project, id, async () => {
		if (writing && !getHandoff(readJournal(project), id)) await makeHandoff(project, order, writing);
		else await goOn(project, readHandoff(project, id), order);
		const handoff = readHandoff(project, id);
		return {outline: outlineHandoff(readJournal(project), handoff), isWriting: runningScribe(handoff) !== undefined};
	});
}

export async function awaitDocument(project: Project, id: string): Promise<{exists: boolean; characters: number}> {
	try {
		if (!documentExists(readHandoff(project, id))) await waitForHandoff(project, id, {seconds: 1});
		return {exists: true, characters: 0};
	} catch (error) {
		if (errorCode(error) !== 'timeout') throw error;
		return {exists: false, characters: readProgress(project, id)};
	}
}

export function readSendable(project: Project, id: string): Handoff {
	const handoff = readHandoff(project, id);
	refuseArchived(handoff);
	checkOpenable(handoff);
	return handoff;
}

type Note = {handoff: string; to: Identity; arrival?: Arrival; failure?: string};

export async function noteArrival(project: Project, note: Note): Promise<void> {
	const {handoff: id} = note;
	if (!getHandoff(readJournal(project), id)) return;
	record(project, {type: 'handoff.sent', ...note});
	if (note.arrival) removeParcels(project, id);
	const handoff = getHandoff(readJournal(project), id);
	if (!handoff?.plan.stopsRun || handoff.sourceOutcome || !firstLineDelivered(handoff)) return;
	if (!(await tryStopSource(project, id))) startWorker(project, {job: 'stop-source', handoff: id});
}
