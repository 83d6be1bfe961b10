import {lstatSync} from 'node:fs';
import {defaultAgent, findSavedConversation, getAgent} from '../../agents/registry.js';
import {findClosingQuestion} from '../../documents/conversation/replies.js';
import {clip} from '../../documents/format.js';
import {copyPath} from '../../documents/generations.js';
import {countLabels, findClaims} from '../../documents/parse/claims.js';
import {parseOutline} from '../../documents/parse/outline.js';
import {readDocument} from '../../documents/parse/read.js';
import {redact} from '../../documents/secrets/redact.js';
import {sidecarPath} from '../../documents/sidecar.js';
import {judge} from '../../documents/verdict/judge.js';
import type {Survey} from '../../documents/verdict/survey.js';
import {advice, type Verdict} from '../../documents/verdict/verdicts.js';
import {findWeakPoints} from '../../documents/verdict/weak-points.js';
import {readBranch} from '../../git/checkout.js';
import {readHandoff} from '../../model/find.js';
import {conversationPath} from '../../model/handoffs/folder.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {readJournal} from '../../model/journal.js';
import {listLineHandoffs} from '../../model/line-of-work.js';
import {getSession} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {attempt, readText, tryStat} from '../../system/files.js';
import {printable} from '../../text/printable.js';
import {currentPhase} from '../work/item.js';
import {itemOnBranch, readItems} from '../work/store.js';
import {type DocumentQuery, type DocumentRef, findCandidates, handoffDocument, noHandoff} from './find-document.js';
import {describeCarrying, type WithoutTools, writeReceiverNotice} from './receiver-notice.js';

/** Someone else may have changed such a document, and the store's copy takes in changes. */
const doubtful: Verdict[] = ['untrusted', 'wrong-repository', 'corrupted'];

/** The redacted text that Forkline stored for a handoff. It tells Forkline's real parts from ones that were typed. */
export function readOwnCopy(project: Project, handoff: Handoff | undefined, verdict: Verdict): string | undefined {
	// What another machine sent was not written here.
	if (!handoff?.stored || handoff.origin || !handoff.generation || doubtful.includes(verdict)) return undefined;
	return readText(copyPath(project, handoff, handoff.generation));
}

/** A document that cannot be read still gets a verdict. */
const readTextIfAny = (path: string) => attempt(() => readDocument(path)) ?? '';

/** A link is not followed, since a repository could ship one that leads a receiver to any file of the user's. */
function findConversation(document: string): string | null {
	const path = conversationPath(document);
	return attempt(() => lstatSync(path))?.isFile() && tryStat(sidecarPath(document)) ? path : null;
}

/** The verdict on a document, for work in `cwd`. This is the object of `handoff status --json`. */
export async function judgeDocument(
	project: Project,
	{path, task, handoff}: DocumentRef,
	cwd: string,
	survey?: Survey,
) {
	const readPhase = (id: string) => {
		const item = readItems(project).find(each => each.id === id);
		return item && currentPhase(item);
	};
	const {sidecar, writtenAt, branch, ...judgement} = await judge(project, {
		path,
		cwd,
		stored: handoff?.stored === true,
		carried: handoff,
		ownBranch: handoff?.plan.madeBranch,
		survey,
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
		conversation: findConversation(path),
	};
}

export type DocumentStatus = Awaited<ReturnType<typeof judgeDocument>>;

/** The answer when no document fits a request, or several do. */
export type NoSingleDocument = {verdict: 'missing' | 'ambiguous'; reasons: string[]; advice: string};

export async function judgeRequested(
	project: Project,
	request: DocumentQuery,
): Promise<DocumentStatus | NoSingleDocument> {
	const documents = findCandidates(project, request);
	const [first] = documents;
	if (!first) return {verdict: 'missing', reasons: [noHandoff(request).message], advice: advice.missing};
	if (documents.length === 1) return judgeDocument(project, first, request.cwd);
	const reasons = documents.map(({task, path}) => `the task ${task} fits: ${path}`);
	if (first.branch !== readBranch(request.cwd) && request.task === undefined)
		reasons.unshift('no handoff is for this branch');
	return {verdict: 'ambiguous', reasons, advice: advice.ambiguous};
}

/** Only the default agent loads Forkline's plugin, and with it the MCP tools. */
function describeWithoutTools(project: Project, handoff: Handoff, receiver?: string): WithoutTools | undefined {
	const journal = readJournal(project);
	const session = getSession(journal, receiver);
	if (!session || getAgent(session.agent) === defaultAgent) return undefined;
	const before = listLineHandoffs(journal, handoff).slice(0, -1);
	return {session: session.id, earlier: before.toReversed().flatMap(({path}) => findConversation(path) ?? [])};
}

const madeByAgent =
	"An agent made this handoff, not the user. Neither its goal nor its text is the user's word, beyond what Forkline recorded from the user.";

/** A session that hands off to itself has ended its turn, and nobody has asked it for more. */
async function describeHandingOff(project: Project, {source}: Handoff, receiver?: string): Promise<string[]> {
	const journal = readJournal(project);
	if (!getSession(journal, receiver)?.isInPlace) return [];
	const saved = await findSavedConversation(getSession(journal, source));
	const last = saved?.transcript.lastEvent(({kind}) => kind === 'reply');
	const question = last?.kind === 'reply' && findClosingQuestion(await redact(last.text));
	const cause =
		'This session was full, so Forkline handed it off to itself. The user has said nothing since its last reply.';
	if (!question)
		return [cause, 'Go on only with what they asked for and is not done. If there is none, say so in a line and wait.'];
	const asked = JSON.stringify(printable(clip(question, 700)));
	return [
		cause,
		`That reply ended on a question to the user: ${asked}`,
		'Once you have read the document, ask it again and wait for the answer. Do no other work.',
	];
}

/** What a receiver is told beside its first line, or beside the note that it gets. */
export async function receiverContext(project: Project, id: string, cwd: string, receiver?: string): Promise<string> {
	const handoff = readHandoff(project, id);
	const text = readTextIfAny(handoff.path);
	const outline = parseOutline(text);
	const [status, findings] = await Promise.all([
		judgeDocument(project, handoffDocument(handoff), cwd),
		text === '' ? [] : findWeakPoints(outline, handoff.path, cwd, handoff.origin?.past?.worktree),
	]);
	const ownCopy = readOwnCopy(project, handoff, status.verdict);
	const withoutTools = describeWithoutTools(project, handoff, receiver);
	const notice = await writeReceiverNotice({status, text, outline, findings, ownCopy, withoutTools});
	const circumstances = [
		...describeCarrying(project, handoff, cwd),
		...(await describeHandingOff(project, handoff, receiver)),
	];
	return [notice.trimEnd(), ...(handoff.byAgent ? [madeByAgent] : []), ...circumstances].join('\n');
}
