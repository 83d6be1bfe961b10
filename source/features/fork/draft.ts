import * as z from 'zod/mini';
import {findSavedConversation} from '../../agents/registry.js';
import {compose} from '../../documents/write/compose.js';
import {keptHandoffs} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {operation, option} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {printableLines} from '../../text/printable.js';
import {callingSession} from '../../tracker/who-is-calling.js';
import {openGivenTranscript} from '../handoffs/given-transcript.js';
import {readSources} from '../handoffs/sources.js';
import {lookUpSession} from '../sessions/look-up.js';
import {findLastBranch, findTranscriptBranch} from './last-branch.js';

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

async function chooseSession(project: Project, query: string | undefined, transcript: string | undefined) {
	if (query) return lookUpSession(project, query);
	return transcript ? undefined : (callingSession(project) ?? findLatestSession(project));
}

export const draft = operation({
	name: 'handoff draft',
	summary: 'print a draft made without a model; it stores nothing',
	input: z.object({
		session: option('[session]', 'default: the calling session, else the latest', {names: 'session'}),
		transcript: option('--transcript <file>', 'draft from this transcript', {isLocal: true}),
	}),
	output: () => z.object({document: z.string(), redactions: safe.amount, damagedLines: safe.amount}),
	effect: 'reads',
	offeredTo: ['shell', 'remote'],
	async run({project, folder}, input) {
		const session = await chooseSession(project, input.session, input.transcript);
		const transcript = input.transcript
			? await openGivenTranscript(input.transcript)
			: (await findSavedConversation(session))?.transcript;
		const lastBranch = session
			? await findLastBranch(project, session)
			: transcript && (await findTranscriptBranch(folder, transcript));
		const place = {cwd: session?.cwd ?? folder, root: project.root, lastBranch};
		const sources = await readSources(project, {session, transcript});
		const {text, sidecar} = await compose({root: project.root, place, author: 'draft', sources});
		return {document: text, redactions: sidecar.redactions, damagedLines: sidecar.damagedLines};
	},
	text: ({document}) => printableLines(document.trimEnd()),
});
