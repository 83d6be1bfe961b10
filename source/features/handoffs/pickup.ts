import {extractBriefing, extractUserWords} from '../../documents/parse/briefing.js';
import {parseOutline} from '../../documents/parse/outline.js';
import {readDocument} from '../../documents/parse/read.js';
import {findRisks} from '../../documents/parse/risks.js';
import {redact} from '../../documents/secrets/redact.js';
import {findWeakPoints} from '../../documents/verdict/weak-points.js';
import {ForklineError} from '../../errors.js';
import {readBranch} from '../../git/checkout.js';
import type {Project} from '../../store/project.js';
import {slug} from '../../text/slug.js';
import {setArchived} from './archive.js';
import {
	type DocumentQuery,
	type DocumentRef,
	findDocuments,
	findFallbackDocument,
	handoffToOpen,
	noHandoff,
	refuseOthersFile,
} from './find-document.js';
import {judgeDocument, readOwnCopy} from './verdict.js';

/** The task's handoff, else the newest, else the fallback file. The remarks say how it was chosen. */
function chooseDocument(project: Project, request: DocumentQuery): {document: DocumentRef; remarks: string[]} {
	const requested = findDocuments(project, request);
	const candidates = requested.length > 0 ? requested : findDocuments(project, {cwd: request.cwd});
	const branchTask = slug(readBranch(request.cwd) ?? '');
	const document =
		candidates.find(({task}) => task === branchTask) ?? candidates.at(-1) ?? findFallbackDocument(request.cwd);
	if (!document) throw noHandoff(request);
	if (request.ownOnly) refuseOthersFile(project, document, request.cwd);

	const remarks: string[] = [];
	if (requested.length === 0) {
		const substitute = candidates.length > 0 ? 'the newest' : 'the fallback file';
		remarks.push(`${noHandoff(request).message}, so this is ${substitute}`);
	}
	const otherTasks = candidates.filter(other => other !== document).map(({task}) => task);
	if (otherTasks.length > 0) remarks.push(`other tasks on this branch: ${otherTasks.join(', ')}`);
	return {document, remarks};
}

/** Reading changes nothing, and runs nothing that the document names. */
export async function pickUp(project: Project, request: DocumentQuery) {
	const {document, remarks} = chooseDocument(project, request);
	const text = await redact(readDocument(document.path));
	const outline = parseOutline(text);
	const status = await judgeDocument(project, document, request.cwd);
	const ownCopy = readOwnCopy(project, document.handoff, status.verdict);
	return {
		...status,
		remarks,
		...extractBriefing(outline),
		words: extractUserWords(text, outline, ownCopy) ?? null,
		risks: findRisks(text, outline, ownCopy),
		findings: await findWeakPoints(outline, document.path, request.cwd),
	};
}

export async function finishPickup(project: Project, request: DocumentQuery) {
	const {document} = chooseDocument(project, request);
	// Reading may fall back on another task's handoff. Archiving must not.
	if (request.task !== undefined && document.task !== slug(request.task)) throw noHandoff(request);
	if (document.handoff?.archivedAt !== undefined)
		throw new ForklineError('archived', `"${document.task}" is archived already`, 'there is nothing more to do');
	const handoff = document.handoff ?? (await handoffToOpen(project, document.path, request.cwd));
	return setArchived(project, [handoff.id], true);
}

export type Pickup = Awaited<ReturnType<typeof pickUp>>;
