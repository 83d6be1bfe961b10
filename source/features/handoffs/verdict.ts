import {countLabels, findClaims} from '../../documents/parse/claims.js';
import {parseOutline} from '../../documents/parse/outline.js';
import {readDocument} from '../../documents/parse/read.js';
import {findRisks} from '../../documents/parse/risks.js';
import {judge} from '../../documents/verdict/judge.js';
import {advice} from '../../documents/verdict/verdicts.js';
import {readHandoff} from '../../model/find.js';
import type {Project} from '../../store/project.js';
import {readAsset} from '../../system/assets.js';
import {attempt} from '../../system/files.js';
import {printable} from '../../text/printable.js';
import {count, fill} from '../../text/template.js';
import {currentPhase} from '../work/item.js';
import {itemOnBranch, readItems} from '../work/store.js';
import {type DocumentQuery, type DocumentRef, findDocuments, handoffDocument, noHandoff} from './find-document.js';

/** A document that cannot be read still gets a verdict. */
const readTextIfAny = (path: string) => attempt(() => readDocument(path)) ?? '';

/** The verdict on a document, for work in `cwd`. This is the object of `handoff status --json`. */
export async function judgeDocument(project: Project, {path, task, handoff}: DocumentRef, cwd: string) {
	const readPhase = (id: string) => {
		const item = readItems(project).find(each => each.id === id);
		return item && currentPhase(item);
	};
	const {sidecar, writtenAt, branch, ...judgement} = await judge(project, {
		path,
		cwd,
		stored: handoff?.stored === true,
		ownBranch: handoff?.plan.madeBranch,
		readPhase,
		readItemOnBranch: name => itemOnBranch(readItems(project), name)?.id,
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
		labels: countLabels(findClaims(parseOutline(readTextIfAny(path)))),
		redactions: sidecar?.redactions ?? 0,
	};
}

export type DocumentStatus = Awaited<ReturnType<typeof judgeDocument>>;

/** The answer when no document fits a request, or several do. */
export type NoSingleDocument = {verdict: 'missing' | 'ambiguous'; reasons: string[]; advice: string};

export async function judgeRequested(
	project: Project,
	request: DocumentQuery,
): Promise<DocumentStatus | NoSingleDocument> {
	const documents = findDocuments(project, request);
	const [first] = documents;
	if (!first) return {verdict: 'missing', reasons: [noHandoff(request).message], advice: advice.missing};
	if (documents.length === 1) return judgeDocument(project, first, request.cwd);
	const reasons = documents.map(({task, path}) => `the task ${task} fits: ${path}`);
	return {verdict: 'ambiguous', reasons, advice: advice.ambiguous};
}

const mostBullets = 12;
const longestBullet = 600;

function shortBullets(items: string[]): string {
	const lines = items.slice(0, mostBullets).map(item => `- ${printable(item).slice(0, longestBullet)}`);
	return lines.join('\n');
}

/** What a receiver is told beside its first line. It names risky steps by line, and quotes nothing from the document. */
export async function receiverContext(project: Project, id: string, cwd: string): Promise<string> {
	const status = await judgeDocument(project, handoffDocument(readHandoff(project, id)), cwd);
	const reasons = [...status.reasons];
	if (status.staleChecks.length > 0)
		reasons.push(`${count(status.staleChecks.length, 'check')} in it should be run again`);
	const text = readTextIfAny(status.path);
	const risks = findRisks(text, parseOutline(text)).map(({line, kind}) => `Line ${line} ${kind}.`);
	const context = fill(readAsset('templates/receiver.md'), {
		task: status.task,
		verdict: status.verdict,
		advice: status.advice,
		reasons: shortBullets(reasons),
		risks: shortBullets(risks),
	});
	return context.replace(/\n+/g, '\n');
}
