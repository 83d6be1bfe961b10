// What is asked of the machine that has the source. Each step is safe to repeat.

import * as z from 'zod/mini';
import {errorCode, explain} from '../../../errors.js';
import {listSampleCommits} from '../../../git/pack.js';
import {readHandoff} from '../../../model/find.js';
import {documentExists, firstLineDelivered, getHandoff, type Handoff} from '../../../model/handoffs/handoff.js';
import {arrivalSchema, sumSchema} from '../../../model/handoffs/remote.js';
import {readProgress} from '../../../model/handoffs/scribe-progress.js';
import {transferOptionsSchema, type Writing, writingSchema} from '../../../model/handoffs/transfer.js';
import {readJournal, record} from '../../../model/journal.js';
import {operation} from '../../../operation.js';
import * as safe from '../../../remote/schemas.js';
import {identitySchema} from '../../../store/machines.js';
import {oneAtATime, type Project} from '../../../store/project.js';
import {startWorker} from '../../../store/workers.js';
import {resolveTypedPath} from '../../../system/home.js';
import {idSchema} from '../../../system/ids.js';
import {findWork, refusePointers, type WorkToCarry} from '../../carry/find-work.js';
import {commitsSchema, manifestSchema, outlineSchema, pieceInput, pieceSchema} from '../../carry/manifest.js';
import {locateHandoffWork, outlineHandoff, packParcel} from '../../carry/pack.js';
import {readPiece, removeParcels, sumFile} from '../../carry/parcel.js';
import {runningScribe} from '../../handoffs/end-fork.js';
import {handoffToOpen} from '../../handoffs/find-document.js';
import {readCurrentSession} from '../../sessions/current-state.js';
import {lookUpSession} from '../../sessions/look-up.js';
import {startFork} from '../create.js';
import {findLastBranch} from '../last-branch.js';
import {checkOpenable, refuseArchived} from '../receiver.js';
import {draftDocument, startScribe} from '../scribe.js';
import {tryStopSource} from '../stop-source.js';
import {waitForHandoff} from '../wait.js';

async function locateSessionWork(project: Project, id: string): Promise<WorkToCarry> {
	const session = await readCurrentSession(project, id);
	return {cwd: session.cwd, branch: await findLastBranch(project, session)};
}

const surveyInput = z.object({
	session: z.optional(z.string()),
	handoff: z.optional(z.string()),
	isCarried: z.boolean(),
	withChanges: z.optional(z.boolean()),
});

type Survey = z.infer<typeof surveyInput>;

async function survey(project: Project, folder: string, asked: Survey) {
	const handoff = asked.handoff === undefined ? undefined : await handoffToOpen(project, asked.handoff, folder);
	const {id} = handoff ?? (await lookUpSession(project, asked.session ?? ''));
	let commits: string[] = [];
	if (asked.isCarried) {
		if (handoff) refuseArchived(handoff);
		const place = handoff ? locateHandoffWork(handoff) : await locateSessionWork(project, id);
		const {top, head} = await findWork(project, place, asked.withChanges);
		commits = await listSampleCommits(top, head);
	}
	const sum = handoff && documentExists(handoff) ? sumFile(handoff.path) : null;
	const receipts = handoff?.receivers.filter(session => handoff.receipts[session] !== undefined).length ?? 0;
	return {id, commits, sum, receipts, isSent: handoff?.sent !== undefined};
}

const orderInput = z.object({
	handoff: idSchema,
	writing: z.optional(writingSchema),
	to: z.optional(identitySchema),
	/** Commits that the other machine has. With them, the code is checked before a scribe starts. */
	known: z.optional(commitsSchema),
	wishes: transferOptionsSchema,
	open: z.boolean(),
	edit: z.optional(z.boolean()),
	noModel: z.optional(z.boolean()),
});

type Order = z.infer<typeof orderInput>;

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

function begin(project: Project, order: Order) {
	const {handoff: id, writing} = order;
	return oneAtATime(project, id, async () => {
		if (writing && !getHandoff(readJournal(project), id)) await makeHandoff(project, order, writing);
		else await goOn(project, readHandoff(project, id), order);
		const handoff = readHandoff(project, id);
		return {outline: outlineHandoff(readJournal(project), handoff), isWriting: runningScribe(handoff) !== undefined};
	});
}

async function waitAMoment(project: Project, id: string): Promise<{exists: boolean; characters: number}> {
	try {
		if (!documentExists(readHandoff(project, id))) await waitForHandoff(project, id, {seconds: 1});
		return {exists: true, characters: 0};
	} catch (error) {
		if (errorCode(error) !== 'timeout') throw error;
		return {exists: false, characters: readProgress(project, id)};
	}
}

function readSendable(project: Project, id: string): Handoff {
	const handoff = readHandoff(project, id);
	refuseArchived(handoff);
	checkOpenable(handoff);
	return handoff;
}

const noteInput = z.object({
	handoff: idSchema,
	to: identitySchema,
	arrival: z.optional(arrivalSchema),
	failure: arrivalSchema.shape.failure,
});

type Note = z.infer<typeof noteInput>;

async function note(project: Project, told: Note): Promise<void> {
	const {handoff: id} = told;
	if (!getHandoff(readJournal(project), id)) return;
	record(project, {type: 'handoff.sent', ...told});
	if (told.arrival) removeParcels(project, id);
	const handoff = getHandoff(readJournal(project), id);
	if (!handoff?.plan.stopsRun || handoff.sourceOutcome || !firstLineDelivered(handoff)) return;
	if (!(await tryStopSource(project, id))) startWorker(project, {job: 'stop-source', handoff: id});
}

export const surveySource = operation({
	name: 'surveySource',
	summary: 'find a session or a handoff; if its code is to be carried, check that and name some of its commits',
	input: surveyInput,
	output: () =>
		z.object({
			id: safe.id,
			commits: commitsSchema,
			sum: z.nullable(sumSchema),
			receipts: safe.amount,
			isSent: safe.flag,
		}),
	effect: 'reads',
	offeredTo: ['remote'],
	run: ({project, folder}, asked) => survey(project, folder, asked),
});

export const beginSending = operation({
	name: 'beginSending',
	summary: 'make the handoff if it is new, and set its document on the way',
	input: orderInput,
	output: () => z.object({outline: outlineSchema, isWriting: safe.flag}),
	effect: 'starts',
	offeredTo: ['remote'],
	run({project, folder}, {writing, ...order}) {
		const from = writing?.from === undefined ? undefined : resolveTypedPath(folder, writing.from);
		return begin(project, {...order, writing: writing && {...writing, from}});
	},
});

export const awaitDocument = operation({
	name: 'awaitDocument',
	summary: 'wait a moment for the document, and fail if none will come',
	input: z.object({handoff: idSchema}),
	output: () => z.object({exists: safe.flag, characters: safe.amount}),
	effect: 'reads',
	offeredTo: ['remote'],
	run: ({project}, {handoff}) => waitAMoment(project, handoff),
});

export const pack = operation({
	name: 'packParcel',
	summary: 'pack a handoff with the commits that the other machine lacks',
	input: z.object({handoff: idSchema, known: commitsSchema, withChanges: z.optional(z.boolean())}),
	output: () => manifestSchema,
	effect: 'writes',
	offeredTo: ['remote'],
	run: async ({project}, {handoff, ...options}) => packParcel(project, readSendable(project, handoff), options),
});

export const givePiece = operation({
	name: 'readPiece',
	summary: 'give a piece of a parcel',
	input: pieceInput,
	output: () => pieceSchema,
	effect: 'reads',
	offeredTo: ['remote'],
	run: async ({project}, {offset, ...parcel}) => readPiece(project, parcel, offset),
});

export const noteArrival = operation({
	name: 'noteArrival',
	summary: 'record what the other machine has said, receipts included, or why the handoff has not got there',
	input: noteInput,
	output: () => z.null(),
	effect: 'writes',
	offeredTo: ['remote'],
	run: ({project}, told) => note(project, told).then(() => null),
});
