import {savedConversation} from '../../agents/claude/transcript-files.js';
import {type Composition, compose, type Material} from '../../documents/write/compose.js';
import {
	copyPath,
	dropOldCopies,
	dropUnusedEvidence,
	keepEdits,
	placeCopy,
	saveCopy,
} from '../../documents/write/generations.js';
import {findHandoff} from '../../model/find.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {lastGeneration, listLineage} from '../../model/handoffs/tasks.js';
import {changeJournal, readJournal, record} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {readWorkState} from '../work/for-handoff.js';
import {sourceFolder} from './open.js';

/** Makes a composition the handoff's next generation. Call it under the journal's lock. */
export async function storeGeneration(project: Project, handoff: Handoff, composition: Composition): Promise<number> {
	const generation = lastGeneration(readJournal(project), handoff) + 1;
	const copy = copyPath(project, handoff, generation);
	const {v, ...rest} = composition.sidecar;
	await keepEdits(project, handoff);
	saveCopy(copy, {...composition, sidecar: {v, task: handoff.task, generation, ...rest}});
	placeCopy(project, copy, handoff);
	record(project, {type: 'handoff.written', handoff: handoff.id, generation});
	dropUnusedEvidence(project, handoff);
	dropOldCopies(project, listLineage(readJournal(project), handoff), generation);
	return generation;
}

/** Writes the document of a fork's handoff, from its source's transcript and folder. */
export async function storeDocument(
	project: Project,
	id: string,
	given: Pick<Material, 'author' | 'text' | 'seen'>,
): Promise<void> {
	const handoff = findHandoff(readJournal(project), id);
	const transcript = savedConversation(
		readJournal(project).sessions[handoff.source ?? '']?.conversations ?? [],
	)?.transcript;
	const cwd = sourceFolder(project, handoff);
	const composition = await compose({
		...given,
		...(await readWorkState(project, cwd)),
		root: project.root,
		cwd,
		notes: [handoff.goal, handoff.notes],
		transcript,
	});
	await changeJournal(project, journal => storeGeneration(project, findHandoff(journal, id), composition));
}
