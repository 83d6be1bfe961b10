import {countLabels, findClaims} from '../../documents/parse/claims.js';
import {parseOutline} from '../../documents/parse/outline.js';
import {readDocument} from '../../documents/parse/read.js';
import {findRisks, type Risk} from '../../documents/parse/risks.js';
import {judge} from '../../documents/verdict/judge.js';
import {advice} from '../../documents/verdict/verdicts.js';
import {findHandoff} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {readAsset} from '../../system/assets.js';
import {attempt} from '../../system/files.js';
import {printable} from '../../text/printable.js';
import {count, fill} from '../../text/template.js';
import {age} from '../../text/time.js';
import {currentPhase} from '../work/item.js';
import {readItems} from '../work/store.js';
import {type DocumentQuery, type DocumentRef, findDocuments, handoffDocument, noHandoff} from './find-document.js';

/** The verdict on a document, for work in `cwd`. This is the object of `handoff status --json`. */
export async function judgeDocument(project: Project, {path, task, handoff}: DocumentRef, cwd: string) {
	const phaseNow = (id: string) =>
		readItems(project)
			.filter(item => item.id === id)
			.map(currentPhase)[0];
	const {sidecar, writtenAt, branch, ...judgement} = await judge(project, {
		path,
		cwd,
		stored: handoff?.stored === true,
		ownBranch: handoff?.plan.madeBranch,
		phaseNow,
	});
	return {
		...judgement,
		advice: advice[judgement.verdict],
		handoff: handoff?.id ?? null,
		task,
		path,
		generation: sidecar?.generation ?? handoff?.generation ?? null,
		writtenAt: writtenAt ?? null,
		branch: sidecar?.repository?.branch ?? null,
		currentBranch: branch,
		labels: countLabels(findClaims(parseOutline(attempt(() => readDocument(path)) ?? ''))),
		redactions: sidecar?.redactions ?? 0,
	};
}

export type DocumentStatus = Awaited<ReturnType<typeof judgeDocument>>;

/** The answer when no document fits a request, or several do. */
export type NoSingleDocument = {verdict: 'missing' | 'ambiguous'; reasons: string[]; advice: string};

export async function judgeRequested(
	project: Project,
	wanted: DocumentQuery,
): Promise<DocumentStatus | NoSingleDocument> {
	const [subject, ...others] = findDocuments(project, wanted);
	if (subject && others.length === 0) return judgeDocument(project, subject, wanted.cwd);
	const verdict = subject ? 'ambiguous' : 'missing';
	const reasons = subject
		? [subject, ...others].map(({task, path}) => `the task ${task} fits: ${path}`)
		: [noHandoff(wanted).message];
	return {verdict, reasons, advice: advice[verdict]} as const;
}

const writtenAgo = (time: number | null) =>
	time === null
		? 'never written'
		: `written ${age(time, Date.now())
				.replace(/^(\d.*)/, '$1 ago')
				.replace('now', 'just now')}`;

export function statusLines(status: Awaited<ReturnType<typeof judgeRequested>>): string[] {
	const head = [`Verdict: ${status.verdict}. ${status.advice}`, ...status.reasons.map(reason => `  - ${reason}`)];
	if (!('task' in status)) return head;
	return [
		...head,
		`Task: ${status.task}${status.generation ? `, generation ${status.generation}` : ''}, ${writtenAgo(status.writtenAt)}`,
		`Branch: ${status.branch ?? 'none recorded'}`,
		`Facts: ${Object.entries(status.labels)
			.map(([label, amount]) => `${amount} ${label}`)
			.join(', ')}`,
		...(status.redactions > 0 ? [`Redacted: ${count(status.redactions, 'secret')}`] : []),
		...status.staleChecks.map(({command, reason}) => `Recheck: \`${command}\`, since ${reason}`),
	];
}

/** What a receiver is told beside its first line. It names risky steps by line, and quotes nothing from the document. */
export async function receiverContext(project: Project, id: string, cwd: string): Promise<string> {
	const status = await judgeDocument(project, handoffDocument(findHandoff(readJournal(project), id)), cwd);
	const text = attempt(() => readDocument(status.path)) ?? '';
	const bullets = (items: string[]) =>
		items
			.slice(0, 12)
			.map(item => `- ${printable(item).slice(0, 600)}`)
			.join('\n');
	const context = fill(readAsset('templates/receiver.md'), {
		task: status.task,
		verdict: status.verdict,
		advice: status.advice,
		reasons: bullets([
			...status.reasons,
			...(status.staleChecks.length > 0
				? [`${count(status.staleChecks.length, 'check')} in it should be run again`]
				: []),
		]),
		risks: bullets(findRisks(text, parseOutline(text)).map(({line, kind}: Risk) => `Line ${line} ${kind}.`)),
	});
	return context.replace(/\n+/g, '\n');
}
