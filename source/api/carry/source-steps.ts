// What the carrier asks of the machine that has the source. Each step is safe to repeat.
import * as z from 'zod/mini';
import {arrivalSchema, boundedList, objectIdSchema, sumSchema} from '../../model/handoffs/remote.js';
import {transferOptionsSchema, writingSchema} from '../../model/handoffs/transfer.js';
import {identitySchema} from '../../store/machines.js';
import {idSchema} from '../../system/ids.js';
import {defineOperation, optionalText} from '../operations/operation.js';
import {resolveTypedPath} from '../operations/typed-path.js';

const flag = z.optional(z.boolean());

export const commitsSchema = boundedList(objectIdSchema, 1000);
export const pieceInput = z.object({handoff: idSchema, sum: sumSchema, offset: z.int().check(z.nonnegative())});

const sending = () => import('../../features/fork/remote-source.js');

export const sourceSteps = {
	/** Finds a session or a handoff. If its code `isCarried`, that is checked, and its history is named. */
	surveySource: defineOperation(
		z.object({session: optionalText, handoff: optionalText, isCarried: z.boolean(), withChanges: flag}),
		async ({project, folder}, survey) => (await sending()).surveySource(project, folder, survey),
	),

	/** Makes the handoff if `writing` is given, and sets its document on the way. With no `to`, it stays on its machine. */
	beginSending: defineOperation(
		z.object({
			handoff: idSchema,
			writing: z.optional(writingSchema),
			to: z.optional(identitySchema),
			known: z.optional(commitsSchema),
			wishes: transferOptionsSchema,
			open: z.boolean(),
			edit: flag,
			noModel: flag,
		}),
		async ({project, folder}, {writing, ...order}) => {
			const from = writing?.from === undefined ? undefined : resolveTypedPath(folder, writing.from);
			return (await sending()).beginSending(project, {...order, writing: writing && {...writing, from}});
		},
	),

	/** Waits a moment. It throws if no document will come. */
	awaitDocument: defineOperation(z.object({handoff: idSchema}), async ({project}, {handoff}) =>
		(await sending()).awaitDocument(project, handoff),
	),

	packParcel: defineOperation(
		z.object({handoff: idSchema, known: commitsSchema, withChanges: flag}),
		async ({project}, {handoff, ...cargo}) => {
			const {packParcel} = await import('../../features/carry/pack.js');
			return packParcel(project, (await sending()).readSendable(project, handoff), cargo);
		},
	),

	readPiece: defineOperation(pieceInput, async ({project}, {offset, ...parcel}) =>
		(await import('../../features/carry/parcel.js')).readPiece(project, parcel, offset),
	),

	/** Records what the other machine has said, receipts included; or why the handoff has not got there. */
	noteArrival: defineOperation(
		z.object({
			handoff: idSchema,
			to: identitySchema,
			arrival: z.optional(arrivalSchema),
			failure: arrivalSchema.shape.failure,
		}),
		async ({project}, note) => {
			await (await sending()).noteArrival(project, note);
			return null;
		},
	),
};
