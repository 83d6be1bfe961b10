import type {Command} from 'commander';
import {findSavedConversation} from '../../agents/registry.js';
import {compose} from '../../documents/write/compose.js';
import {findLastBranch, findTranscriptBranch} from '../../features/fork/last-branch.js';
import {readSources} from '../../features/handoffs/sources.js';
import {lookUpSession} from '../../features/sessions/look-up.js';
import {keptHandoffs} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {openProject, type Project} from '../../store/project.js';
import {printableLines} from '../../text/printable.js';
import {callingSession} from '../../tracker/who-is-calling.js';
import {print} from '../shared/output.js';
import {openGivenTranscript} from './transcript-option.js';

type Options = {transcript?: string};

/** The session that changed last, of those that have a transcript or a stored handoff. */
async function findLatestSession(project: Project) {
	const journal = readJournal(project);
	const sessions = Object.values(journal.sessions);
	const sources = new Set(keptHandoffs(journal).map(({source, generation}) => generation && source));
	const latestFirst = sessions.toSorted((one, other) => one.changedAt - other.changedAt).reverse();
	for (const session of latestFirst)
		if (sources.has(session.id) || (await findSavedConversation(session))) return session;
	return undefined;
}

async function chooseSession(project: Project, query: string | undefined, options: Options) {
	if (query) return lookUpSession(project, query);
	if (options.transcript) return undefined;
	return callingSession(project) ?? findLatestSession(project);
}

async function draft(query: string | undefined, options: Options): Promise<void> {
	const project = openProject();
	const session = await chooseSession(project, query, options);
	const transcript = options.transcript
		? await openGivenTranscript(options.transcript)
		: (await findSavedConversation(session))?.transcript;
	const lastBranch = session
		? await findLastBranch(project, session)
		: transcript && (await findTranscriptBranch(process.cwd(), transcript));
	const place = {cwd: session?.cwd ?? process.cwd(), root: project.root, lastBranch};
	const sources = await readSources(project, {session, transcript});
	const {text, sidecar} = await compose({root: project.root, place, author: 'draft', sources});
	const {redactions, damagedLines} = sidecar;
	await print({document: text, redactions, damagedLines}, () => printableLines(text.trimEnd()));
}

export function define(command: Command): void {
	command
		.description('print a draft made without a model; it stores nothing')
		.argument('[session]', 'default: the calling session, else the latest')
		.option('--transcript <file>', 'draft from this transcript')
		.action(draft);
}
