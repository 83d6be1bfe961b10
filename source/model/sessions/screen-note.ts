import * as z from 'zod/mini';
import {readJson, writeWhole} from '../../system/files.js';
import {runFile} from './run-status.js';
import {statuses} from './status.js';

/** What a run's screen has shown since `at`. It stands in for the list of an agent that has none. */
const screenNoteSchema = z.object({
	v: z.literal(1),
	at: z.number(),
	status: z.enum(statuses),
	waitingFor: z.optional(z.string()),
	outOfQuota: z.optional(z.boolean()),
	/** It has come up, and the hook of the prompt that it was started on has yet to run. */
	awaitsHook: z.optional(z.boolean()),
});

export type ScreenNote = z.infer<typeof screenNoteSchema>;

export const readScreenNote = (store: string, run: string) => readJson(runFile(store, run, 'screen'), screenNoteSchema);

export function writeScreenNote(store: string, run: string, note: ScreenNote): void {
	writeWhole(runFile(store, run, 'screen'), JSON.stringify(note));
}
