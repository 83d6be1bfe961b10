// Advice on documents, for the one who writes or lists them.

import * as z from 'zod/mini';
import {clip} from '../../documents/format.js';
import {withoutAnyRemark} from '../../documents/parse/markers.js';
import {parseOutline} from '../../documents/parse/outline.js';
import {readDocument} from '../../documents/parse/read.js';
import {Redactor} from '../../documents/secrets/redact.js';
import {readSidecar} from '../../documents/sidecar.js';
import {checkDocument} from '../../documents/verdict/check-document.js';
import {surveyDocuments} from '../../documents/verdict/survey.js';
import {type Finding, findWeakPoints} from '../../documents/verdict/weak-points.js';
import {readHandoff} from '../../model/find.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {operation} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {printable} from '../../text/printable.js';
import type {HandoffView} from '../../tracker/views.js';
import {documentFields, documentQuery, findingsSchema} from './fields.js';
import {type DocumentRef, findDocument, handoffDocument} from './find-document.js';
import {findingLine} from './text.js';
import {judgeDocument, readOwnCopy} from './verdict.js';

/** The weak points of a document that was just stored, and so is redacted. */
export const reviewWritten = (path: string, cwd: string) => findWeakPoints(parseOutline(readDocument(path)), path, cwd);

const mostWeakPoints = 12;

/** What a reader should know first: the claims that Forkline found unfounded, the open failures, then the rest. */
export async function listWeakPoints({path, origin}: Handoff, cwd: string): Promise<string[]> {
	const {downgraded = [], openChecks = []} = readSidecar(path).sidecar ?? {};
	const findings = await findWeakPoints(parseOutline(readDocument(path)), path, cwd, origin?.past?.worktree);
	const points = [
		...downgraded.map(({claim, reason}) => `"${clip(withoutAnyRemark(claim), 160)}" is not borne out: ${reason}`),
		...openChecks.map(({command}) => `\`${clip(command, 160)}\` failed, and is not known to have passed since`),
		...findings.map(({line, message}) => `line ${line}: ${message}`),
	];
	const rest = points.length > mostWeakPoints ? [`and ${points.length - mostWeakPoints} more`] : [];
	return new Redactor().cleanAll([...points.slice(0, mostWeakPoints), ...rest].map(text => printable(text)));
}

export async function checkHandoff(project: Project, document: DocumentRef, cwd: string) {
	if (!document.handoff?.stored) return checkDocument(document.path, cwd);
	const {verdict} = await judgeDocument(project, document, cwd);
	return checkDocument(document.path, cwd, readOwnCopy(project, document.handoff, verdict));
}

/** Each handoff with what `handoff status` says of it in `cwd`. One at a time, since each may ask git. */
export async function addVerdicts(project: Project, views: readonly HandoffView[], cwd: string) {
	const survey = await surveyDocuments(
		project,
		views.map(({path}) => path),
		cwd,
	);
	const judged = [];
	for (const view of views) {
		const status = await judgeDocument(project, handoffDocument(readHandoff(project, view.id)), cwd, survey);
		const {verdict, reasons, advice, writtenAt, branch, labels, staleChecks, drift} = status;
		judged.push({...view, verdict, reasons, advice, writtenAt, branch, labels, staleChecks, drift});
	}
	return judged;
}

export const check = operation({
	name: 'handoff check',
	summary: 'give advice on any Markdown handoff; it never fails for what it finds',
	input: z.object(documentFields()),
	output: () => z.object({sections: safe.list(safe.line), findings: findingsSchema()}),
	effect: 'reads',
	offeredTo: ['shell', 'remote'],
	async run({project, folder}, input): Promise<{sections: string[]; findings: Finding[]}> {
		const {sections, findings} = await checkHandoff(
			project,
			findDocument(project, documentQuery(folder, input)),
			folder,
		);
		return {sections, findings};
	},
	text: ({sections, findings}) => [
		`Sections: ${sections.join(', ') || 'none'}`,
		...(findings.length > 0 ? findings.map(findingLine) : ['No findings.']),
	],
});
