import {join} from 'node:path';
import {readDocument} from '../../documents/parse/read.js';
import {documentTemplate} from '../../documents/write/template.js';
import {ForklineError} from '../../errors.js';
import {findHandoff} from '../../model/find.js';
import {documentExists, type Handoff} from '../../model/handoffs/handoff.js';
import {readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {findExecutable} from '../../system/executable.js';
import {remove, tryStat, writeWhole} from '../../system/files.js';
import type {LendTerminal, TerminalCommand} from '../../system/foreground.js';
import {splitWords} from '../../text/shell-words.js';
import {keepEdits} from '../handoffs/store.js';
import {sourceToWriteFrom} from './scribe.js';
import {storeDocument} from './store-document.js';

/** The `editor` setting, else the environment's editor, which may be a path with spaces or a command with flags. */
function chooseEditor(): readonly string[] {
	const {editor} = readSettings();
	if (editor.length > 0) return editor;
	const named = process.env.VISUAL || process.env.EDITOR || findExecutable('nano') || 'vi';
	return findExecutable(named) ? [named] : splitWords(named);
}

export function editorCommand(): {program: string; args: string[]} {
	const [name = '', ...args] = chooseEditor();
	const program = findExecutable(name);
	if (program) return {program, args};
	throw new ForklineError(
		'editor-missing',
		`the editor "${name}" was not found`,
		'set EDITOR, or the `editor` setting',
	);
}

/** The template is not a document, so it is edited elsewhere. It stays there until it has been stored. */
const templatePath = (project: Project, handoff: Handoff) => join(project.store, 'drafts', `${handoff.id}.md`);

/** The command that opens the document in the user's editor. Where there is no document yet, it opens the template. */
export function startEditing(project: Project, id: string): {command: TerminalCommand; isTemplate: boolean} {
	const journal = readJournal(project);
	const handoff = findHandoff(journal, id);
	const {program, args} = editorCommand();
	if (documentExists(handoff)) return {command: {program, args: [...args, handoff.path]}, isTemplate: false};

	// This throws unless the handoff is waiting for a document.
	sourceToWriteFrom(journal, handoff);
	const path = templatePath(project, handoff);
	if (!tryStat(path)?.size) writeWhole(path, documentTemplate(project));
	return {command: {program, args: [...args, path]}, isTemplate: true};
}

async function storeTemplate(project: Project, handoff: Handoff): Promise<void> {
	const path = templatePath(project, handoff);
	const text = readDocument(path);
	if (text.trim() === '' || text === documentTemplate(project)) {
		throw new ForklineError(
			'not-written',
			'nothing was written, so the handoff stays pending',
			'edit it again, or retry the scribe',
		);
	}
	await storeDocument(project, handoff.id, {author: 'given', text});
	remove(path);
}

type EditOutcome = {isTemplate: boolean; editorSucceeded: boolean};

/** Keeps what the user wrote, once the editor has ended. A template that was filled in becomes the document. */
export async function finishEditing(project: Project, id: string, outcome: EditOutcome): Promise<void> {
	const handoff = findHandoff(readJournal(project), id);
	if (!outcome.editorSucceeded) {
		throw new ForklineError(
			'editor-failed',
			'the editor ended with an error',
			`what you saved is kept; run \`forkline retry --edit ${handoff.id}\``,
		);
	}
	if (outcome.isTemplate) await storeTemplate(project, handoff);
	else await keepEdits(project, handoff);
}

/** Both steps, for a caller that has the terminal in this process. */
export async function editDocument(project: Project, query: string, lendTerminal: LendTerminal): Promise<void> {
	// A task's name may come to mean a newer handoff while the editor is open.
	const {id} = findHandoff(readJournal(project), query);
	const {command, isTemplate} = startEditing(project, id);
	const editorSucceeded = await lendTerminal(command);
	await finishEditing(project, id, {isTemplate, editorSucceeded});
}
