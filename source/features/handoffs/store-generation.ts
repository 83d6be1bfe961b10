import type {Composition} from '../../documents/write/compose.js';
import {
	copyPath,
	dropOldAttachments,
	dropOldCopies,
	keepEdits,
	placeCopy,
	saveCopy,
} from '../../documents/write/generations.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {lastGeneration, listLineage} from '../../model/handoffs/tasks.js';
import {readJournal, record} from '../../model/journal.js';
import type {Project} from '../../store/project.js';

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
	placeCopy(project, copy, handoff);
	record(project, {type: 'handoff.written', handoff: handoff.id, generation});
	dropOldAttachments(project, copy, handoff);
	dropOldCopies(project, listLineage(readJournal(project), handoff), generation);
	return generation;
}
