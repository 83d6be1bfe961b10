// The record: the parts of a document that Forkline itself adds, from git and the transcript.

import type {DirtyFile} from '../../git/file-state.js';
import type {Operation} from '../../git/operation.js';
import {pullRequestWords} from '../../git/pull-request.js';
import type {Snapshot} from '../../git/snapshot.js';
import {conversationFileName} from '../../model/handoffs/folder.js';
import {count} from '../../text/template.js';
import {byTime} from '../checks/evidence.js';
import type {OpenChecks} from '../checks/open-checks.js';
import {describeStoredCheck, type StoredCheck} from '../checks/stored-check.js';
import {type CommandRun, openTodos, type TranscriptSummary} from '../conversation/transcript-summary.js';
import {clipStart, collapseSpaces, outcomeWords} from '../format.js';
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
function listPart(heading: string, items: readonly string[], limits: Limits = {}): string | undefined {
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
	if (sources.hasConversationFile)
		lines.push(`The conversation, by turn: ${code(conversationFileName)}, beside this document`);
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

const mostCommands = 25;

/** Checks come before other work, and that before commands that only read. They are listed in the order that they ran. */
function listCommands({commands}: TranscriptSummary): string | undefined {
	const runs = [...commands.values()].sort(byTime);
	const ofKind = (kind: string) => runs.filter(({shape}) => shape.kind === kind);
	const describe = (run: CommandRun) => `${codeCommand(run.command)}: ${outcomeWords(run)}`;
	const checks = ofKind('check');
	// However many checks there are, the last few other things that were done are listed.
	const work = ofKind('work');
	const byWorth = [
		...ofKind('read'),
		...work.slice(0, -5),
		...checks.slice(0, -15),
		...work.slice(-5),
		...checks.slice(-15),
	];
	const chosen = byWorth.slice(-mostCommands).sort(byTime);
	return listPart('Commands, each at its last run', chosen.map(describe), {bytes: 6000, total: runs.length});
}

/** What Forkline adds under CURRENT STATE. */
export function stateRecord(surroundings: Surroundings, facts: Facts, earlierChecks: StoredCheck[]): string {
	const {snapshot, conversation, files} = facts;
	const earlier = earlierChecks.map(({check}) => `${codeCommand(check.command)}: ${describeStoredCheck(check)}`);
	const parts = [
		listPart('Recorded by Forkline', describeSurroundings(surroundings, facts), {bytes: Number.POSITIVE_INFINITY}),
		listPart('Recent commits', snapshot?.recentCommits ?? []),
		listPart('Dirty files', snapshot?.dirty.map(describeDirtyFile) ?? []),
		listPart('Files changed in the conversation', files.own.map(code)),
		listPart('Files changed outside the conversation, since it began', files.others.map(code)),
		files.gap,
		listPart('Files changed earlier on this line of work', files.earlier.map(code)),
		listCommands(conversation),
		listPart('Checks behind the Verified claims of earlier handoffs', earlier),
	];
	return marked('record', parts.filter(Boolean).join('\n\n'));
}

const mostOutputs = 3;

function listOpenChecks({openChecks}: Facts): (string | undefined)[] {
	const {stored, leftOut} = openChecks;
	const lines = stored.map(({check}) => `${codeCommand(check.command)}: ${describeStoredCheck(check)}`);
	const endings = stored
		.slice(-mostOutputs)
		.filter(({output}) => output.trim() !== '')
		.map(({check, output}) => `The end of ${check.evidence}:\n\n${fence(clipStart(output.trim(), 400))}`);
	const total = stored.length + leftOut;
	return [listPart('Failed checks with no green run since', lines, {bytes: 3000, total}), ...endings];
}

/** What it adds under OPEN THREADS, if anything. */
export function threadsRecord(facts: Facts): string | undefined {
	const todos = openTodos(facts.conversation).map(
		({content, status}) => `${collapseSpaces(content)}${status === 'in-progress' ? ' (in progress)' : ''}`,
	);
	const todosPart = listPart('Open to-dos of the conversation', todos, {bytes: 4000, most: 100, keep: 'first'});
	const parts = [...listOpenChecks(facts), todosPart].filter(Boolean);
	return parts.length > 0 ? marked('record', parts.join('\n\n')) : undefined;
}
