import {resolve} from 'node:path';
import type {Command} from 'commander';
import {findSavedConversation} from '../../agents/registry.js';
import {compose} from '../../documents/write/compose.js';
import {ForklineError} from '../../errors.js';
import {callingSession, lookUpSession} from '../../features/sessions/look-up.js';
import {readJournal} from '../../model/journal.js';
import {openProject, type Project} from '../../store/project.js';
import {readRange, tryStat} from '../../system/files.js';
import {printableLines} from '../../text/printable.js';
import {print} from '../shared/output.js';

export function transcriptFile(given: string): string {
	const path = resolve(given);
	const refuse = (cause: string) =>
		new ForklineError('bad-transcript', `${path} ${cause}`, "name one of Claude Code's own .jsonl files");
	if (!tryStat(path)?.isFile()) throw refuse('is not a file');
	if (readRange(path, 0, 4).includes(0)) throw refuse('is not UTF-8 text');
	return path;
}

async function latestSession(project: Project) {
	const sessions = Object.values(readJournal(project).sessions).toSorted(
		(one, other) => one.changedAt - other.changedAt,
	);
	for (const session of sessions.toReversed()) if (await findSavedConversation(session)) return session;
	return undefined;
}

export function define(command: Command): void {
	command
		.description('print a draft made without a model; it stores nothing')
		.argument('[session]', 'default: the calling session, else the latest')
		.option('--transcript <file>', 'draft from this transcript')
		.action(async (query: string | undefined, {transcript: given}: {transcript?: string}) => {
			const project = openProject();
			const session = query
				? await lookUpSession(project, query)
				: given
					? undefined
					: (callingSession(project) ?? (await latestSession(project)));
			const transcript = given ? transcriptFile(given) : (await findSavedConversation(session))?.transcript.path;
			const cwd = session && tryStat(session.cwd) ? session.cwd : process.cwd();
			const {text, sidecar} = await compose({root: project.root, cwd, author: 'draft', transcript});
			await print({document: text, redactions: sidecar.redactions, damagedLines: sidecar.damagedLines}, () =>
				printableLines(text.trimEnd()),
			);
		});
}
