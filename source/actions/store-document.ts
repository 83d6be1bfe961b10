import {dirname} from 'node:path';
import {makeHandoffFolder} from '../handoffs/folder.js';
import {writeWhole} from '../store/files.js';
import type {Project} from '../store/project.js';
import {findHandoff} from '../tracker/find.js';
import {changeJournal, record} from '../tracker/journal.js';

export function storeDocument(project: Project, id: string, text: string): Promise<void> {
	return changeJournal(project, journal => {
		const handoff = findHandoff(journal, id);
		makeHandoffFolder(project, dirname(handoff.path));
		writeWhole(handoff.path, text, {durable: true});
		record(project, {type: 'handoff.written', handoff: id, generation: (handoff.generation ?? 0) + 1});
	});
}
