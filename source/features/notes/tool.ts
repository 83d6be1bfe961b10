import * as z from 'zod/mini';
import {explain} from '../../errors.js';
import {field, type Origin, operation} from '../../operation.js';
import {armAutoclear} from '../autoclear/clear.js';
import {reviewWritten} from '../handoffs/check.js';
import {findingLines} from '../handoffs/text.js';
import {getNote, putNote} from './notes.js';

async function answerPut(
	{project, folder: cwd, caller: {session}}: Origin,
	input: {text: string; notes?: string; clear?: boolean},
): Promise<string> {
	const {handoff, generation, sidecar} = await putNote(project, session, cwd, input);
	const findings = await reviewWritten(handoff.path, cwd);
	const clearing =
		input.clear &&
		(await armAutoclear(project, session).then(
			() => 'End your turn now. Forkline will clear this conversation, and the fresh one will go on from the note.',
			error => `The conversation will not be cleared: ${explain(error).message}.`,
		));
	return [
		`Saved revision ${generation} of "${handoff.task}" at ${handoff.path}`,
		...(sidecar.redactions > 0 ? [`Redactions: ${sidecar.redactions}`] : []),
		...sidecar.downgraded.map(({reason}) => `A Verified claim became Reported, since ${reason}.`),
		...findingLines(findings),
		clearing || `The user can go on from it with /clear, or with \`forkline open ${handoff.id}\`.`,
	].join('\n');
}

async function answerGet({project, folder: cwd, caller: {session}}: Origin, {task}: {task?: string}): Promise<string> {
	const found = await getNote(project, session, cwd, task);
	if (!found) return 'There is no handover note for this session.';
	return `${found.context}\nRevision ${found.note.generation ?? 1}, at ${found.note.path}:\n\n${found.text}`;
}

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
	run: answerPut,
});

export const handoverGet = operation({
	name: 'handover_get',
	summary:
		'Fetch the handover note that is waiting for this session, with its verdict. It marks the note read and deletes nothing.',
	input: z.object({task: field(z.optional(z.string()), {help: 'The task or id of another handoff to read'})}),
	effect: 'writes',
	offeredTo: ['agent'],
	isAlwaysLoaded: true,
	run: answerGet,
});
