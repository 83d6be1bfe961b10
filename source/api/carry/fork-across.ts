// A fork whose source or receiver is on another machine.

import {errorCode} from '../../errors.js';
import {checkChoices, type Fork, redactWords} from '../../features/fork/fork.js';
import {digest} from '../../git/file-state.js';
import {getHandoff} from '../../model/handoffs/handoff.js';
import {
	listTransfers,
	removeTransfer,
	type Transfer,
	transferOptionsSchema,
	writingSchema,
} from '../../model/handoffs/transfer.js';
import {readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {newId} from '../../system/ids.js';
import {isUser, whoIsCalling} from '../../tracker/who-is-calling.js';
import type {Place} from '../operations/operation.js';
import {resolveTypedPath} from '../operations/typed-path.js';
import {type Ends, type Route, withEnds} from './ends.js';
import {type Started, setOut} from './set-out.js';

/** A fork that was kept for later, as asked, is as done as one with a receipt. */
function isUnfinished({isOver, open, arrival, worker, wasCut}: Transfer): boolean {
	const isKept = !open && arrival !== undefined && worker?.onlyAsks !== false;
	return wasCut === true || !(isOver || isKept);
}

/** The same command, run again after a cut, means the fork that was cut. Nothing, if that has been put away since. */
async function repeatFork(project: Project, ends: Ends, key: string, fork: Fork): Promise<Started | undefined> {
	const transfer = listTransfers(project).find(each => each.key === key && isUnfinished(each));
	if (!transfer || getHandoff(readJournal(project), transfer.id)?.archivedAt !== undefined) return undefined;
	const departure = {isResumed: true, isRepeat: true, edit: fork.edit && !transfer.isHandedOver, noModel: fork.noModel};
	try {
		return await setOut(project, ends, transfer.id, (now = transfer) => now, departure);
	} catch (error) {
		if (errorCode(error) !== 'archived' && errorCode(error) !== 'not-found') throw error;
		removeTransfer(project, transfer.id);
		return undefined;
	}
}

async function startTrip(place: Place, route: Route, ends: Ends, fork: Fork): Promise<Started> {
	const {project, folder} = place;
	const {source, destination, isCarried} = ends;
	const {open, edit, withChanges, noModel} = fork;
	const survey = await source.call('surveySource', {session: fork.source, isCarried, withChanges});
	const wishes = transferOptionsSchema.parse(fork);
	const writing = writingSchema.parse({
		...fork,
		source: survey.id,
		goal: await redactWords(fork.goal, 'the goal is'),
		notes: await redactWords(fork.notes, 'the notes are'),
		from: fork.from === undefined || source.far ? fork.from : resolveTypedPath(folder, fork.from),
		byAgent: isUser(whoIsCalling()) ? undefined : true,
	});
	const key = digest(JSON.stringify([route.from, route.to, writing, wishes, open]));
	const repeated = await repeatFork(project, ends, key, fork);
	if (repeated) return repeated;

	const id = newId();
	const sending = {handoff: id, from: await source.identify(), wishes, landmarks: survey.landmarks};
	const {known, willBeHeld} = isCarried ? await destination.call('surveyDestination', sending) : {};
	const transfer: Transfer = {v: 1, id, ...route, key, writing, wishes, open, receiptsBefore: 0, at: Date.now()};
	return setOut(project, ends, id, () => transfer, {edit, noModel, known, willBeHeld});
}

export function forkAcross(place: Place, {from, to}: Route, fork: Fork): Promise<Started> {
	// Work that is carried always gets a worktree, and the editor is that of the source's machine.
	checkChoices({...fork, withChanges: from === to && fork.withChanges, edit: from === null && fork.edit});
	return withEnds(place, {from, to}, ends => startTrip(place, {from, to}, ends, fork));
}
