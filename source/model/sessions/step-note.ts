import * as z from 'zod/mini';
import {readJson, writeWhole} from '../../system/files.js';
import {runFile} from './run-status.js';
import type {Reported} from './turn.js';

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

export type StepNote = z.infer<typeof stepNoteSchema>;

/** Nothing, if the note is of an earlier turn, or of a session that the run has left. */
export function readStepNote(store: string, run: string, session: string, reported: Reported) {
	const note = readJson(runFile(store, run, 'step'), stepNoteSchema);
	return note?.session === session && note.promptedAt === reported?.promptedAt ? note : undefined;
}

export function writeStepNote(store: string, run: string, note: StepNote): void {
	writeWhole(runFile(store, run, 'step'), JSON.stringify(note));
}
