import {join} from 'node:path';
import {readDocument} from '../../documents/parse/read.js';
import {keepEdits} from '../../documents/write/generations.js';
import {documentTemplate} from '../../documents/write/template.js';
import {ForklineError} from '../../errors.js';
import {findHandoff} from '../../model/find.js';
import {documentExists} from '../../model/handoffs/handoff.js';
import {readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {findExecutable} from '../../system/executable.js';
import {remove, tryStat, writeWhole} from '../../system/files.js';
import type {LendTerminal} from '../../system/foreground.js';
import {splitWords} from '../../text/words.js';
import {sourceToWriteFrom} from './scribe.js';
import {storeDocument} from './store-document.js';

export function editorCommand(): {program: string; args: string[]} {
	const named = process.env.VISUAL || process.env.EDITOR || findExecutable('nano') || 'vi';
	const {editor} = readSettings();
	const [name = '', ...args] = editor.length > 0 ? editor : findExecutable(named) ? [named] : splitWords(named);
	const program = findExecutable(name);
	if (program) return {program, args};
	throw new ForklineError(
		'editor-missing',
		`the editor "${name}" was not found`,
		'set EDITOR, or the `editor` setting',
	);
}

/** Opens the document in the user's editor; or, where there is none yet, the template, which is stored if it was filled in. */
export async function editDocument(project: Project, id: string, handOver: LendTerminal): Promise<void> {
	const journal = readJournal(project);
	const handoff = findHandoff(journal, id);
	const {program, args} = editorCommand();
	const edit = async (path: string) => {
		if (await handOver({program, args: [...args, path]})) return;
		throw new ForklineError(
			'editor-failed',
			'the editor ended with an error',
			`what you saved is kept; run \`forkline retry --edit ${handoff.id}\``,
		);
	};
	if (documentExists(handoff)) return edit(handoff.path).then(() => keepEdits(project, handoff));
	sourceToWriteFrom(journal, handoff);
	// The template is not a document, so it is edited elsewhere. It stays there until it has been stored.
	const draft = join(project.store, 'drafts', `${handoff.id}.md`);
	if (!tryStat(draft)?.size) writeWhole(draft, documentTemplate(project));
	await edit(draft);
	const text = readDocument(draft);
	if (text.trim() === '' || text === documentTemplate(project)) {
		throw new ForklineError(
			'not-written',
			'nothing was written, so the handoff stays pending',
			'edit it again, or retry the scribe',
		);
	}
	await storeDocument(project, handoff.id, {author: 'given', text});
	remove(draft);
}
