import {readDocument} from '../../documents/parse/read.js';
import {redact, refuseSecrets} from '../../documents/secrets/redact.js';
import {withoutRecord} from '../../documents/write/markup.js';
import {ForklineError} from '../../errors.js';
import {findHandoff, readHandoff} from '../../model/find.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {changeJournal, readJournal, record} from '../../model/journal.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {characterCount} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {isUnread, notesFor, openHolder} from '../../tracker/notes.js';
import {handoffDocument, refuseOthersFile} from '../handoffs/find-document.js';
import {keepAnyEdits} from '../handoffs/store.js';
import {receiverContext} from '../handoffs/verdict.js';
import {writeHandoff} from '../handoffs/write.js';

const longestNote = 20_000;

/** A model can try again, so its note is refused where a person's would be redacted. The earlier note then stands. */
export async function putNote(
	project: Project,
	source: Session | undefined,
	cwd: string,
	{text: given, notes}: {text: string; notes?: string},
) {
	// A writer may send back a whole note that it has read. Forkline's own parts of that are made anew, and do not count.
	const text = withoutRecord(given);
	const length = characterCount(text + (notes ?? ''));
	if (length > longestNote) {
		throw new ForklineError(
			'too-long',
			`the note has ${count(length, 'character')}, and the limit is 20,000`,
			'point to sources in place of retelling them, then put it again',
		);
	}
	await refuseSecrets(text, 'the note');
	await refuseSecrets(notes ?? '', "the user's notes");
	return writeHandoff(project, {cwd, text, notes, source, byAgent: true});
}

/** A saver that looks at its own note has not been handed it, unless the start notice came in between. */
function isReceipt(project: Project, note: Handoff, reader: Session): boolean {
	if (note.receipts[reader.id]) return false;
	const writtenAt = note.writtenAt ?? 0;
	const isSaver = openHolder(readJournal(project), note.source)?.id === reader.id;
	if (!isSaver || reader.createdAt > writtenAt) return true;
	const runStatus = reader.run && readRunStatus(project.store, reader.run.id);
	return (runStatus?.noticedAt ?? 0) > writtenAt;
}

/** Reading marks the note read, and deletes nothing. Under the lock, so that what is read is what the receipt is for. */
export async function getNote(project: Project, reader: Session | undefined, cwd: string, query?: string) {
	const found = await changeJournal(project, journal => {
		const notes = notesFor(journal, reader ?? {cwd});
		const note = query ? findHandoff(journal, query) : (notes.findLast(isUnread) ?? notes.at(-1));
		if (!note) return undefined;
		refuseOthersFile(project, handoffDocument(note), cwd);
		const text = readDocument(note.path);
		if (reader && note.note && isReceipt(project, note, reader))
			record(project, {type: 'handoff.delivered', handoff: note.id, session: reader.id});
		return {note: readHandoff(project, note.id), text};
	});
	if (found) await keepAnyEdits(project, [found.note]);
	return (
		found && {...found, text: await redact(found.text), context: await receiverContext(project, found.note.id, cwd)}
	);
}
