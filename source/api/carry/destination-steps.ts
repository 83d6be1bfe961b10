// What the carrier asks of the machine that gets the receiver. Each step is safe to repeat.
import * as z from 'zod/mini';
import {manifestSchema, pieceSchema} from '../../features/carry/manifest.js';
import {openingSchema, transferOptionsSchema} from '../../model/handoffs/transfer.js';
import {identitySchema} from '../../store/machines.js';
import {idSchema} from '../../system/ids.js';
import {defineOperation} from '../operations/operation.js';
import {commitsSchema, pieceInput} from './source-steps.js';

const sendingInput = z.object({handoff: idSchema, from: identitySchema, wishes: transferOptionsSchema});

const arriving = () => import('../../features/fork/remote-destination.js');
const parcelFile = () => import('../../features/carry/parcel.js');

export const destinationSteps = {
	/** Says which of the commits this repository has, or that the handoff is here. It throws for wishes that cannot be met. */
	surveyDestination: defineOperation(
		z.extend(sendingInput, {landmarks: commitsSchema}),
		async ({project, peer}, {landmarks, ...sending}) =>
			(await arriving()).surveyDestination(project, {...sending, peer}, landmarks),
	),

	/** Returns how many of its bytes are here already. */
	offerParcel: defineOperation(
		z.object({handoff: idSchema, manifest: manifestSchema}),
		async ({project}, {handoff, manifest}) => (await parcelFile()).expectParcel(project, handoff, manifest),
	),

	writePiece: defineOperation(z.extend(pieceInput, {data: pieceSchema}), async ({project}, piece) => {
		(await parcelFile()).writePiece(project, piece, piece.offset, piece.data);
		return null;
	}),

	/** With no manifest, the parcel is here already. */
	receiveParcel: defineOperation(
		z.extend(sendingInput, {manifest: z.optional(manifestSchema)}),
		async ({project, peer}, {manifest, ...sending}) => {
			const {receiveParcel} = await import('../../features/carry/receive.js');
			await receiveParcel(project, {...sending, peer}, manifest);
			return (await arriving()).describeArrival(project, sending.handoff);
		},
	),

	/** Makes the worktree, and with an `opening` starts a receiver, unless there are more receipts than before. */
	openArrival: defineOperation(
		z.object({handoff: idSchema, opening: z.optional(openingSchema), receiptsBefore: z.int()}),
		async ({project, peer}, order) => (await arriving()).openArrival(project, order, peer),
	),

	/** Waits a moment for the receipt. Null if the handoff has not arrived. */
	awaitArrival: defineOperation(z.object({handoff: idSchema}), async ({project}, {handoff}) =>
		(await arriving()).awaitArrival(project, handoff),
	),
};
