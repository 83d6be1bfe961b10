import * as z from 'zod/mini';
import {field, operation} from '../../operation.js';

export const handoverPut = operation({
	name: 'handover_put',
	summary:
		"Save this line of work's handover note, for a fresh conversation to go on from. It replaces the earlier note. Use the headings OBJECTIVE, KEY DECISIONS, CURRENT STATE, REFERENCES, CONSTRAINTS & PRINCIPLES, OPEN THREADS, IMMEDIATE NEXT STEP and VERIFICATION.",
	input: z.object({
		text: field(z.string(), {help: 'The note as Markdown: at most 20,000 characters, with no secrets'}),
		notes: field(z.optional(z.string()), {help: "The user's own words, exactly as they gave them"}),
		clear: field(z.optional(z.boolean()), {
			help: 'Clear this conversation when the turn ends, and go on from the note. It needs auto-clear to be on.',
		}),
	}),
	effect: 'writes',
	offeredTo: ['agent'],
	isAlwaysLoaded: true,
	run: async (context, input) => (await import('./answers.js')).answerPut(context, input),
});

export const handoverGet = operation({
	name: 'handover_get',
	summary:
		'Fetch the handover note that is waiting for this session, with its verdict. It marks the note read and deletes nothing.',
	input: z.object({task: field(z.optional(z.string()), {help: 'The task or id of another handoff to read'})}),
	effect: 'writes',
	offeredTo: ['agent'],
	isAlwaysLoaded: true,
	run: async (context, input) => (await import('./answers.js')).answerGet(context, input),
});
