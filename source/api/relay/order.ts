import * as z from 'zod/mini';
import {idSchema} from '../../system/ids.js';
import type {Refusal} from '../ssh/refusal.js';

/** Who asks from afar. `machine` is their name for the machine that runs the command. */
export const askerSchema = z.object({
	machine: z.string(),
	isAgent: z.boolean(),
	hasTerminal: z.boolean(),
	/** For `new`, which starts one session for each of these. */
	request: z.optional(idSchema),
});
export type Asker = z.infer<typeof askerSchema>;

/** A command for another machine. It travels on standard input, so no shell reads it. */
export const orderSchema = z.object({args: z.array(z.string()), asker: askerSchema});
export type Order = z.infer<typeof orderSchema>;

/** What a command has printed since the last pull. The last piece has an `exitCode`. */
export type Printed = {output: string; remarks: string[]; error: Refusal | null; exitCode: number | null};
