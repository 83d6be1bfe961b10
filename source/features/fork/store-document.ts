import {findSavedConversation} from '../../agents/registry.js';
import {compose, type Material} from '../../documents/write/compose.js';
import {findHandoff, readHandoff} from '../../model/find.js';
import {changeJournal, readJournal} from '../../model/journal.js';
import {getSession} from '../../model/sessions/session.js';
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
	const handoff = readHandoff(project, id);
	const source = getSession(readJournal(project), handoff.source);
	const transcript = (await findSavedConversation(source))?.transcript;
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
