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
	/** Whether someone there can be asked to confirm, and the `key` of the question that they have said yes to. */
	canAsk: z.optional(z.boolean()),
	agreedTo: z.optional(z.string()),
});
export type Asker = z.infer<typeof askerSchema>;

/** A command that needs a yes ends with this, and is run again. The `key` stands for all that a yes agrees to. */
export const questionSchema = z.object({text: z.string(), key: z.string()});
export type Question = z.infer<typeof questionSchema>;

/** A command for another machine. It travels on standard input, so no shell reads it. */
export const orderSchema = z.object({args: z.array(z.string()), asker: askerSchema});
export type Order = z.infer<typeof orderSchema>;

/** What a command has printed since the last pull. The last piece has an `exitCode`. */
export type Printed = {
	output: string;
	remarks: string[];
	error: Refusal | null;
	question: Question | null;
	exitCode: number | null;
};
