import type {Composition} from '../../documents/write/compose.js';
import {copyPath, dropOldAttachments, dropOldCopies, placeCopy, saveCopy} from '../../documents/write/generations.js';
import {explain, ForklineError} from '../../errors.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {documentExists} from '../../model/handoffs/handoff.js';
import {lastGeneration, listLineage} from '../../model/handoffs/tasks.js';
import {readJournal, record} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {keepEdits} from './keep-edits.js';

/** Makes a composition the handoff's next generation. The folder `attachments` holds what goes beside it. Call it under the journal's lock. */
export async function storeGeneration(
	project: Project,
	handoff: Handoff,
	composition: Composition,
	attachments: string,
): Promise<number> {
	const generation = lastGeneration(readJournal(project), handoff) + 1;
	const copy = copyPath(project, handoff, generation);
	const {v, ...rest} = composition.sidecar;
	await keepEdits(project, handoff);
	saveCopy(copy, {...composition, sidecar: {v, task: handoff.task, generation, ...rest}}, attachments);
	const written = {type: 'handoff.written', handoff: handoff.id, generation} as const;
	try {
		placeCopy(project, copy, handoff);
	} catch (error) {
		// An earlier generation still stands. A first one must not be lost to the project's disk.
		if (documentExists(handoff)) throw error;
		record(project, written);
		const {code, message, hint} = explain(error);
		throw new ForklineError(
			code,
			`the document is in Forkline's store, but not in the project: ${message}`,
			`${hint.replace(/, then try again$/, '')}, then run \`forkline handoff restore\``,
		);
	}
	record(project, written);
	dropOldAttachments(project, copy, handoff);
	dropOldCopies(project, listLineage(readJournal(project), handoff), generation);
	return generation;
}
