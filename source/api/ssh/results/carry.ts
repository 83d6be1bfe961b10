import * as z from 'zod/mini';
import {manifestSchema, outlineSchema, pieceSchema} from '../../../features/carry/manifest.js';
import {arrivalSchema, objectIdSchema, sumSchema} from '../../../model/handoffs/remote.js';
import type {carryOperations} from '../../operations/carry.js';
import {amount, flag, id, list, localOnly, resultsOf, time} from './fields.js';

const whole = z.int().check(z.nonnegative());
const commits = list(objectIdSchema, 1000);
const arrival = z.extend(arrivalSchema, {receipts: list(z.object({session: id, at: time, hookOnly: flag}), 1000)});

export const carryResults = resultsOf<typeof carryOperations>()({
	forkAcross: localOnly,
	openAcross: localOnly,
	retryAcross: localOnly,
	surveySource: z.object({id, landmarks: commits, sum: z.nullable(sumSchema), receipts: whole, isSent: flag}),
	beginSending: z.object({outline: outlineSchema, isWriting: flag}),
	awaitDocument: z.object({exists: flag, characters: amount}),
	packParcel: manifestSchema,
	readPiece: pieceSchema,
	noteArrival: z.null(),
	surveyDestination: z.object({known: commits, willBeHeld: flag, arrival: z.nullable(arrival)}),
	offerParcel: whole,
	writePiece: z.null(),
	receiveParcel: arrival,
	openArrival: arrival,
	awaitArrival: z.nullable(arrival),
});
