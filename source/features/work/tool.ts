import * as z from 'zod/mini';
import {field, operation} from '../../operation.js';
import {printable} from '../../text/printable.js';

const optionalText = (help: string) => field(z.optional(z.string()), {help});

/** `work resume` and `work advance` for a skill, since the server runs outside the sandbox. */
export const workItem = operation({
	name: 'work_item',
	summary:
		"See where a work item stands (inspect), go on with it once the user agrees (resume), record a finished phase (advance), or wait for its pull request's checks (watch).",
	input: z.object({
		action: field(z.optional(z.enum(['inspect', 'resume', 'advance', 'watch'])), {help: 'By default, inspect'}),
		item: optionalText("Its goal or ticket; by default, this branch's"),
		phase: optionalText('For advance: the finished phase; by default, the current one'),
		evidence: optionalText('For advance: what shows that it is finished'),
		pending: field(z.optional(z.array(z.string())), {help: 'For advance: the steps that are left'}),
		pr: field(z.optional(z.int().check(z.positive())), {help: "For advance: its pull request's number"}),
	}),
	effect: 'writes',
	offeredTo: ['agent'],
	run: async (context, input) =>
		(await (await import('./answers.js')).answerWorkItem(context, input)).map(line => printable(line)),
});
