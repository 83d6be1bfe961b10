// What was last read from a run's screen and from its transcript, kept beside its status.
import * as z from 'zod/mini';
import {readJson, writeWhole} from '../../system/files.js';
import {runFile} from './run-status.js';
import type {Reported} from './session.js';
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

/** The last step of a run's turn as a redacted line, and how long its transcript was when that was read. */
const stepNoteSchema = z.object({
	session: z.string(),
	promptedAt: z.optional(z.number()),
	transcript: z.string(),
	size: z.number(),
	line: z.optional(z.string()),
	/** The open request that the line is of. */
	request: z.optional(z.string()),
});

type StepNote = z.infer<typeof stepNoteSchema>;

/** Nothing, if the note is of an earlier turn, or of a session that the run has left. */
export function readStepNote(store: string, run: string, session: string, reported: Reported) {
	const note = readJson(runFile(store, run, 'step'), stepNoteSchema);
	return note?.session === session && note.promptedAt === reported?.promptedAt ? note : undefined;
}

export function writeStepNote(store: string, run: string, note: StepNote): void {
	writeWhole(runFile(store, run, 'step'), JSON.stringify(note));
}
