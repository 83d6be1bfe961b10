// What the two tools for notes say to the model.

import {explain} from '../../errors.js';
import type {Origin} from '../../operation.js';
import {armAutoclear} from '../autoclear/clear.js';
import {reviewWritten} from '../handoffs/check.js';
import {findingLines} from '../handoffs/text.js';
import {getNote, putNote} from './notes.js';

export async function answerPut(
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

export async function answerGet(
	{project, folder: cwd, caller: {session}}: Origin,
	{task}: {task?: string},
): Promise<string> {
	const found = await getNote(project, session, cwd, task);
	if (!found) return 'There is no handover note for this session.';
	return `${found.context}\nRevision ${found.note.generation ?? 1}, at ${found.note.path}:\n\n${found.text}`;
}
