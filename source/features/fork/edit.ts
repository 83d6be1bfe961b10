import {join} from 'node:path';
import * as z from 'zod/mini';
import {readDocument} from '../../documents/parse/read.js';
import {documentTemplate} from '../../documents/write/template.js';
import {ForklineError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import {findHandoff, readHandoff} from '../../model/find.js';
import {documentExists, type Handoff} from '../../model/handoffs/handoff.js';
import {readJournal} from '../../model/journal.js';
import {call, handoffField, type Origin, operation} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {describeUserTerminal, handInTicket, issueTicket, terminalSchema, ticketName} from '../../remote/terminal.js';
import {type Machine, splitAddress} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {findExecutable} from '../../system/executable.js';
import {remove, tryStat, writeWhole} from '../../system/files.js';
import type {LendTerminal, TerminalCommand} from '../../system/foreground.js';
import {splitWords} from '../../system/shell-words.js';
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
			'edit it again, or have it written again',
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
			hint`what you saved is kept; run ${step('retry', {'--edit': true, handoff: handoff.id})}`,
		);
	}
	if (outcome.isTemplate) await storeTemplate(project, handoff);
	else await keepEdits(project, handoff);
}

export const editTicket = operation({
	name: 'editTicket',
	summary: "keep the editor of a handoff's document under a ticket",
	input: z.object({handoff: z.string(), terminal: terminalSchema}),
	output: () => z.object({ticket: ticketName, isTemplate: safe.flag}),
	effect: 'writes',
	offeredTo: ['remote'],
	async run({project}, {handoff: query, terminal}) {
		const handoff = readHandoff(project, query).id;
		const {isTemplate} = startEditing(project, handoff);
		return {ticket: issueTicket(project, {kind: 'edit', handoff}, terminal), isTemplate};
	},
});

async function prepareEditor(origin: Origin, machine: Machine | undefined, handoff: string) {
	if (!machine) return startEditing(origin.project, handoff);
	const {ticket, isTemplate} = await call(origin, machine, editTicket, {
		handoff,
		terminal: await describeUserTerminal(),
	});
	return {command: await handInTicket(origin, machine, ticket), isTemplate};
}

export const openEditor = operation({
	name: 'startEditing',
	summary: "give the editor's command, which the caller runs in the user's terminal",
	input: z.object({handoff: handoffField()}),
	effect: 'writes',
	offeredTo: ['screen'],
	async run(context, {handoff}) {
		const {machine, name} = splitAddress(context.project, handoff);
		return prepareEditor(context, machine, name);
	},
});

export const closeEditor = operation({
	name: 'finishEditing',
	summary: 'keep what the user wrote, once the editor has ended',
	input: z.object({handoff: handoffField(), isTemplate: z.boolean(), editorSucceeded: z.boolean()}),
	output: () => z.null(),
	effect: 'writes',
	offeredTo: ['screen', 'remote'],
	run: ({project}, {handoff, ...outcome}) => finishEditing(project, handoff, outcome).then(() => null),
});

/** Both steps, for a caller that has the terminal. It takes an id, since a task may have a newer handoff by the end. */
export async function editInTerminal(
	origin: Origin,
	machine: Machine | undefined,
	handoff: string,
	lendTerminal: LendTerminal,
) {
	const {command, isTemplate} = await prepareEditor(origin, machine, handoff);
	await call(origin, machine, closeEditor, {handoff, isTemplate, editorSucceeded: await lendTerminal(command)});
}
