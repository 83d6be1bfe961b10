import * as z from 'zod/mini';
import {idSchema as id} from '../system/ids.js';

/** A hook saw a prompt. Another hook may still block it, so the transcript is read from this place on. */
export const sightingSchema = z.object({
	run: id,
	transcript: z.optional(z.string()),
	offset: z.number(),
	/** The earliest time at which the prompt can have been submitted. */
	since: z.number(),
});

export type PromptPosition = z.infer<typeof sightingSchema>;
export type Sighting = PromptPosition & {at: number};

/** Why a prompt did not reach the model. One that `isKept` stays in the conversation, and goes with its next turn. */
export const deliveryFailureSchema = z.object({reason: z.string(), isKept: z.boolean()});

export type DeliveryFailure = z.infer<typeof deliveryFailureSchema>;
