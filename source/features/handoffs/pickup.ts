import {extractBriefing} from '../../documents/parse/briefing.js';
import {readDocument} from '../../documents/parse/read.js';
import {redact} from '../../documents/secrets/redact.js';
import {ForklineError} from '../../errors.js';
import {readBranch} from '../../git/checkout.js';
import type {Project} from '../../store/project.js';
import {slug} from '../../text/slug.js';
import {setArchived} from './archive.js';
import {handoffToOpen} from './document-file.js';
import {type DocumentQuery, type DocumentRef, fallbackDocument, findDocuments, noHandoff} from './find-document.js';
import {judgeDocument} from './verdict.js';

/** The task's handoff, else the newest, else the fallback file. */
function subjectToPickUp(project: Project, wanted: DocumentQuery): {subject: DocumentRef; remarks: string[]} {
	const own = findDocuments(project, wanted);
	const fitting = own.length > 0 ? own : findDocuments(project, {cwd: wanted.cwd});
	const subject =
		fitting.find(({task}) => task === slug(readBranch(wanted.cwd) ?? '')) ??
		fitting.at(-1) ??
		fallbackDocument(wanted.cwd);
	if (!subject) throw noHandoff(wanted);
	const others = fitting.filter(other => other !== subject).map(({task}) => task);
	const remarks = [
		own.length === 0 &&
			`${noHandoff(wanted).message}, so this is ${fitting.length > 0 ? 'the newest' : 'the fallback file'}`,
		others.length > 0 && `other tasks on this branch: ${others.join(', ')}`,
	];
	return {subject, remarks: remarks.filter(remark => remark !== false)};
}

/** Reading changes nothing, and runs nothing that the document names. */
export async function pickUp(project: Project, wanted: DocumentQuery) {
	const {subject, remarks} = subjectToPickUp(project, wanted);
	const briefing = extractBriefing(await redact(readDocument(subject.path)));
	return {...(await judgeDocument(project, subject, wanted.cwd)), remarks, ...briefing};
}

export async function finishPickup(project: Project, wanted: DocumentQuery) {
	const {subject} = subjectToPickUp(project, wanted);
	// Reading may fall back on another task's handoff. Archiving must not.
	if (wanted.task !== undefined && subject.task !== slug(wanted.task)) throw noHandoff(wanted);
	if (subject.handoff?.archivedAt !== undefined)
		throw new ForklineError('archived', `"${subject.task}" is archived already`, 'there is nothing more to do');
	const handoff = subject.handoff ?? (await handoffToOpen(project, subject.path, wanted.cwd));
	return setArchived(project, [handoff.id], true);
}

export type Pickup = Awaited<ReturnType<typeof pickUp>>;
