import {findSavedConversation} from '../../agents/registry.js';
import {compose, type Material} from '../../documents/write/compose.js';
import {findHandoff} from '../../model/find.js';
import {changeJournal, readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {storeGeneration} from '../handoffs/store-generation.js';
import {readWorkState} from '../work/for-handoff.js';
import {sourceFolder} from './folders.js';

/** Writes the document of a fork's handoff, from its source's transcript and folder. */
export async function storeDocument(
	project: Project,
	id: string,
	given: Pick<Material, 'author' | 'text' | 'seen'>,
): Promise<void> {
	const handoff = findHandoff(readJournal(project), id);
	const source = handoff.source ? readJournal(project).sessions[handoff.source] : undefined;
	const transcript = (await findSavedConversation(source))?.transcript.path;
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
