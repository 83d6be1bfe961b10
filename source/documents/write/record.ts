// The record: the parts of a document that Forkline itself adds, from git and the transcript.

import type {Todo} from '../../agents/transcript.js';
import type {DirtyFile} from '../../git/file-state.js';
import type {Operation} from '../../git/operation.js';
import {pullRequestWords} from '../../git/pull-request.js';
import type {Snapshot} from '../../git/snapshot.js';
import {count} from '../../text/template.js';
import {besideDocument} from '../beside.js';
import {byTime, type Evidence} from '../checks/evidence.js';
import type {KnownRuns} from '../checks/known-runs.js';
import type {Standings} from '../checks/standing.js';
import {describeStoredCheck, type OpenChecks, type StoredCheck} from '../checks/stored-check.js';
import {listTodos, type TranscriptSummary} from '../conversation/transcript-summary.js';
import {clip, clipStart, collapseSpaces} from '../format.js';
import type {Sidecar} from '../sidecar.js';
import {gitFailureWords} from '../try-git.js';
import type {ChangedFiles} from './changed-files.js';
import {bullets, code, codeCommand, fence, marked} from './markup.js';
import type {FolderFacts, Loss} from './work-folder.js';

/** What Forkline sees for itself when it writes a document. */
export type Facts = FolderFacts & {
	conversation: TranscriptSummary;
	/** What to call the author of the replies. */
	speaker: string;
	files: ChangedFiles;
	runs: KnownRuns;
	standings: Standings;
	openChecks: OpenChecks;
};

type Limits = {
	bytes?: number;
	most?: number;
	keep?: 'first' | 'last';
	/** How many there are in all, if some were left out already. */
	total?: number;
};

/** A heading and as many of its items as fit, with the number left out; nothing if there are none. */
export function listPart(heading: string, items: readonly string[], limits: Limits = {}): string | undefined {
	const {bytes = 2000, most = 40, keep = 'last', total = items.length} = limits;
	if (total === 0) return undefined;
	const shown: string[] = [];
	let size = 0;
	for (const item of keep === 'last' ? items.toReversed() : items) {
		size += Buffer.byteLength(item) + 3;
		if (shown.length === most || (size > bytes && shown.length > 0)) break;
		shown.push(item);
	}
	if (keep === 'last') shown.reverse();
	if (total > shown.length) shown.push(`and ${total - shown.length} more, left out for room`);
	return `### ${heading}\n\n${bullets(shown)}`;
}

const mostConflicted = 40;

function describeOperation({kind, branch, onto}: Operation): string {
	const ofBranch = branch ? ` of ${code(branch)}, with HEAD detached` : '';
	return `In progress: git ${kind}${ofBranch}${onto ? `, onto ${onto}` : ''}`;
}

function describeConflicts(paths: string[]): string {
	const more = paths.length > mostConflicted ? `, and ${paths.length - mostConflicted} more` : '';
	return `Conflicted files: ${paths.slice(0, mostConflicted).map(code).join(', ')}${more}`;
}

function describeWorktree(root: string, snapshot: Snapshot): string[] {
	const {worktree, branch, head, upstream, operation, conflicted} = snapshot;
	const lines = [
		`Repository: ${code(root)}`,
		`Worktree: ${worktree === root ? 'the main checkout' : code(worktree)}`,
		`Branch: ${branch ? code(branch) : 'none, HEAD is detached'}; upstream: ${upstream ? code(upstream) : 'none'}`,
		`HEAD: ${head ?? 'no commits yet'}`,
	];
	if (operation) lines.push(describeOperation(operation));
	if (conflicted.length > 0) lines.push(describeConflicts(conflicted));
	return lines;
}

function describeLostWorktree(root: string, {branch, head}: Loss): string[] {
	const withoutBranch = branch === null ? 'none, HEAD was detached' : 'not known';
	const withoutHead = branch ? 'not known, since the branch no longer exists' : 'not known';
	return [
		`Repository: ${code(root)}`,
		`Branch: ${branch ? code(branch) : withoutBranch}`,
		`HEAD: ${head ?? withoutHead}`,
	];
}

function describeSwitched(root: string, {worktree, branch, head}: Snapshot, now: string | null): string[] {
	return [
		`Repository: ${code(root)}`,
		`Worktree: ${worktree === root ? 'the main checkout' : code(worktree)}`,
		`Branch: ${code(branch ?? '')}, where the conversation was`,
		`HEAD: ${head ?? 'not known, since the branch is not in this repository'}`,
		`The folder has been switched to ${now ? code(now) : 'a detached HEAD'} since, and any dirty files are as found there`,
	];
}

function describeGit(root: string, {snapshot, gitFailure, loss, switchedTo}: FolderFacts): string[] {
	if (gitFailure) return [`Folder: ${code(root)}; ${gitFailureWords('about it', gitFailure)}`];
	if (snapshot && switchedTo !== undefined) return describeSwitched(root, snapshot, switchedTo);
	if (snapshot) return describeWorktree(root, snapshot);
	if (loss) return describeLostWorktree(root, loss);
	return [`Folder: ${code(root)}; git has nothing to say of it`];
}

export function describeWorkFolder(root: string, facts: FolderFacts): string[] {
	const lines = describeGit(root, facts);
	if (!facts.loss) return lines;
	return [...lines, `The session's folder ${code(facts.loss.folder)} is gone, and any uncommitted work in it is lost`];
}

/** What the record says of a document's sources. */
export type RecordedSources = {
	/** Where the transcript is gone: the last text that was written from it, which says more than a new draft could. */
	keptText?: {text: string; handoff: string; writtenAt: string};
	hasConversationFile: boolean;
	/** The handoff before this one on its line. */
	previous?: {id: string; task: string; path: string};
};

type Surroundings = Pick<Sidecar, 'work' | 'forge'> & {
	root: string;
	sources: RecordedSources;
};

function describeSurroundings({root, work, forge, sources}: Surroundings, facts: Facts): string[] {
	const {damagedLines} = facts.conversation;
	const lines = describeWorkFolder(root, facts);
	if (facts.database) lines.push(`Database: ${code(facts.database)}`);
	if (work) lines.push(`Work item: ${work.id}, in phase ${work.phase}`);
	if (forge?.pr) lines.push(`Pull request: ${pullRequestWords(forge.pr)}`);
	if (forge?.issue) lines.push(`Issue: #${forge.issue.number}, ${forge.issue.state.toLowerCase()}`);
	if (forge?.unavailable) lines.push(`Forge: unavailable, since ${forge.unavailable}`);
	if (sources.previous)
		lines.push(
			`The handoff before this one: ${sources.previous.task} (${sources.previous.id}), at ${code(sources.previous.path)}`,
		);
	if (sources.hasConversationFile) lines.push(besideDocument.conversation);
	if (sources.keptText) {
		const {handoff, writtenAt} = sources.keptText;
		lines.push(
			`The transcript is gone. What was stored of it is used, with the text of the handoff ${handoff} as of ${writtenAt}`,
		);
	}
	if (damagedLines > 0) lines.push(`${count(damagedLines, 'damaged line')} of the transcript could not be read`);
	return lines;
}

function describeDirtyFile({path, status}: DirtyFile): string {
	if (status === '??') return `${code(path)} (untracked)`;
	return `${code(path)} (${status.includes('D') ? 'deleted' : 'changed'})`;
}

const longestInList = 300;

/** A command so that it can be pasted, unless it ends in an ellipsis. */
export function describeCommand({command, lines}: Evidence, standing: string): string {
	if (!lines) return `${code(clip(command, longestInList))}: ${standing}`;
	if (lines.length <= longestInList) return `${standing}:\n${fence(lines)}`.replaceAll('\n', '\n  ');
	const [first = ''] = lines.split('\n').filter(line => !/^\s*(#|$)/.test(line));
	return `${code(`${clip(first, 120).replace(/ …$/, '')} …`)}: ${standing}`;
}

/** The latest checks, and the last few other things that were done, in the order that they ran. */
function listCommands({conversation: {commands}, runs, standings}: Facts): string | undefined {
	const own = runs.all.filter(run => commands.get(run.command)?.at === run.at && run.shape.kind !== 'read');
	// A check that a later one covers says nothing of the present.
	const checks = own.filter(run => run.shape.kind === 'check' && !standings.isCovered(run));
	const work = own.filter(({shape}) => shape.kind !== 'check');
	const isSettled = ({outcome}: Evidence) => outcome !== 'hidden' && outcome !== 'unfinished';
	const unsettled = checks.filter(run => !isSettled(run)).slice(-3);
	const chosen = [...checks.filter(isSettled).slice(-10), ...unsettled, ...work.slice(-5)].sort(byTime);
	const lines = chosen.map(run => describeCommand(run, standings.describe(run)));
	return listPart('Commands, each at its last run', lines, {bytes: 4000, total: checks.length + work.length});
}

/** For a model to use, and for a person to skip. It holds about this many bytes of names. */
export async function listRecentNames(
	{conversation: {names, folder}}: Facts,
	bytes = 9000,
): Promise<string | undefined> {
	const {said, shown} = await names.list(bytes, folder);
	const lines = [said.length > 0 && `Used: ${said.join(' ')}`, shown.length > 0 && `Seen: ${shown.join(' ')}`].filter(
		Boolean,
	);
	if (lines.length === 0) return undefined;
	const about = "Taken mechanically from the conversation and from its tools' results, the most recent first.";
	return `### Recent names\n\n${about}\n\n${fence(lines.join('\n\n'))}`;
}

/** What Forkline adds under CURRENT STATE. */
export function stateRecord(surroundings: Surroundings, facts: Facts, earlierChecks: StoredCheck[]): string {
	const {snapshot, files, standings} = facts;
	const earlier = earlierChecks.map(({check}) => `${codeCommand(check.command)}: ${describeStoredCheck(check)}`);
	const parts = [
		listPart('Recorded by Forkline', describeSurroundings(surroundings, facts), {bytes: Number.POSITIVE_INFINITY}),
		listPart('Recent commits', snapshot?.recentCommits ?? []),
		listPart('Dirty files', snapshot?.dirty.map(describeDirtyFile) ?? []),
		listPart('Files changed in the conversation', files.own.map(code)),
		listPart('Files changed outside the conversation, since it began', files.others.map(code)),
		files.gap,
		listPart('Files changed earlier on this line of work', files.earlier.map(code)),
		listCommands(facts),
		standings.describeUnchecked(),
		listPart('Checks behind the Verified claims of earlier handoffs', earlier),
	];
	return marked('record', parts.filter(Boolean).join('\n\n'));
}

const mostOutputs = 2;

function listOpenChecks({openChecks: {stored, leftOut}, standings}: Facts): (string | undefined)[] {
	const lines = stored.map(({run, check}) =>
		describeCommand(run, `${standings.describe(run)}; output in ${check.evidence}`),
	);
	const endings = stored
		.slice(-mostOutputs)
		.filter(({output}) => output.trim() !== '')
		.map(({check, output}) => `The end of ${check.evidence}:\n\n${fence(clipStart(output.trim(), 400))}`);
	return [
		listPart('Failed checks that are still open', lines, {bytes: 3000, total: stored.length + leftOut}),
		...endings,
	];
}

const describeTodo = ({content, status}: Todo) =>
	`${collapseSpaces(content)}${status === 'in-progress' ? ' (in progress)' : ''}`;

export const listOpenTodos = ({conversation}: Facts, bytes = 4000) =>
	listPart('Open to-dos of the conversation', listTodos(conversation).open.map(describeTodo), {
		bytes,
		most: 100,
		keep: 'first',
	});

/** What it adds under OPEN THREADS, if anything. */
export function threadsRecord(facts: Facts): string | undefined {
	const overtaken = listTodos(facts.conversation).overtaken.map(({content}) => collapseSpaces(content));
	const old = listPart('Old to-dos, which later work may have done or dropped', overtaken, {
		bytes: 1000,
		keep: 'first',
	});
	const parts = [...listOpenChecks(facts), listOpenTodos(facts), old].filter(Boolean);
	return parts.length > 0 ? marked('record', parts.join('\n\n')) : undefined;
}
