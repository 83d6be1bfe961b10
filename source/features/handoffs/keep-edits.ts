import {copyPath} from '../../documents/write/generations.js';
import {errorCode} from '../../errors.js';
import {refuseLinks} from '../../model/handoffs/folder.js';
import {documentExists, type Handoff} from '../../model/handoffs/handoff.js';
import {changeJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {readText, tryStat, writeWhole} from '../../system/files.js';

function isEdited(project: Project, handoff: Handoff): boolean {
	if (!handoff.generation || handoff.pruned || !documentExists(handoff)) return false;
	const copy = copyPath(project, handoff, handoff.generation);
	return tryStat(handoff.path)?.size !== tryStat(copy)?.size || readText(handoff.path) !== readText(copy);
}

/** Takes edits made by hand into the store's copy, so that neither a new generation nor `git clean` loses them. */
export async function keepEdits(project: Project, handoff: Handoff): Promise<void> {
	if (!handoff.generation || !isEdited(project, handoff)) return;
	refuseLinks(project, handoff.path);
	const {readDocument} = await import('../../documents/parse/read.js');
	const {redact} = await import('../../documents/secrets/redact.js');
	const text = await redact(readDocument(handoff.path));
	writeWhole(copyPath(project, handoff, handoff.generation), text, {durable: true});
}

/** The same, whenever a handoff is used or put away. A file that is no longer a document leaves the copy as it is. */
export async function keepAnyEdits(project: Project, handoffs: readonly Handoff[]): Promise<void> {
	for (const {id} of handoffs.filter(handoff => isEdited(project, handoff))) {
		try {
			await changeJournal(project, ({handoffs: latest}) => latest[id] && keepEdits(project, latest[id]));
		} catch (error) {
			if (errorCode(error) !== 'bad-document' && errorCode(error) !== 'symlink') throw error;
		}
	}
}
