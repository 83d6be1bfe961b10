// The record: the parts of a document that Forkline itself adds, from git and the transcript.
import {pullRequestWords} from '../../git/pull-request.js';
import type {DirtyFile} from '../../git/snapshot.js';
import {count} from '../../text/template.js';
import {gitFailureWords} from '../ask-git.js';
import type {Sidecar} from '../sidecar.js';
import type {Facts} from './facts.js';
import {bullets, code, codeCommand, marked} from './markup.js';
import {openTodos, type TranscriptSummary} from './transcript-summary.js';
import {collapseSpaces, outcomeWords, shortenPath} from './spelling.js';

type Surroundings = Pick<Sidecar, 'work' | 'forge'> & {root: string};

const mostItems = 40;
const mostCommands = 25;
const mostTodos = 100;

/** A heading and the last of its items; nothing if there are none. */
function listPart(heading: string, items: readonly string[], most = mostItems): string | undefined {
	if (items.length === 0) return undefined;
	const shown = items.slice(-most);
	if (items.length > most) shown.push(`and ${items.length - most} more`);
	return `### ${heading}\n\n${bullets(shown)}`;
}

function describeRepository(root: string, {snapshot, gitFailure}: Facts): string[] {
	if (gitFailure) return [`Folder: ${code(root)}; ${gitFailureWords('about it', gitFailure)}`];
	if (!snapshot) return [`Folder: ${code(root)}; git has nothing to say of it`];
	const {worktree, branch, head, upstream} = snapshot;
	return [
		`Repository: ${code(root)}`,
		`Worktree: ${worktree === root ? 'the main checkout' : code(worktree)}`,
		`Branch: ${branch ? code(branch) : 'none, HEAD is detached'}; upstream: ${upstream ? code(upstream) : 'none'}`,
		`HEAD: ${head ?? 'no commits yet'}`,
	];
}

function describeSurroundings({root, work, forge}: Surroundings, facts: Facts): string[] {
	const {damagedLines} = facts.conversation;
	const lines = describeRepository(root, facts);
	if (facts.database) lines.push(`Database: ${code(facts.database)}`);
	if (work) lines.push(`Work item: ${work.id}, in phase ${work.phase}`);
	if (forge?.pr) lines.push(`Pull request: ${pullRequestWords(forge.pr)}`);
	if (forge?.issue) lines.push(`Issue: #${forge.issue.number}, ${forge.issue.state.toLowerCase()}`);
	if (forge?.unavailable) lines.push(`Forge: unavailable, since ${forge.unavailable}`);
	if (damagedLines > 0) lines.push(`${count(damagedLines, 'damaged line')} of the transcript could not be read`);
	return lines;
}

function describeDirtyFile({path, status}: DirtyFile): string {
	if (status === '??') return `${code(path)} (untracked)`;
	return `${code(path)} (${status.includes('D') ? 'deleted' : 'changed'})`;
}

/** What Forkline adds under CURRENT STATE. */
export function stateRecord(surroundings: Surroundings, facts: Facts): string {
	const {snapshot, conversation} = facts;
	const top = snapshot?.worktree ?? surroundings.root;
	const edited = [...conversation.files.keys()].map(path => code(shortenPath(path, top)));
	const runs = [...conversation.commands.values()].sort((one, other) => one.at - other.at);
	const outcomes = runs.map(run => `${codeCommand(run.command)}: ${outcomeWords(run)}`);
	const parts = [
		listPart('Recorded by Forkline', describeSurroundings(surroundings, facts)),
		listPart('Recent commits', snapshot?.recentCommits ?? []),
		listPart('Dirty files', snapshot?.dirty.map(describeDirtyFile) ?? []),
		listPart('Files changed in the conversation', edited),
		listPart('Commands, each at its last run', outcomes, mostCommands),
	];
	return marked('record', parts.filter(Boolean).join('\n\n'));
}

/** What it adds under OPEN THREADS, if anything. */
export function todoRecord(conversation: TranscriptSummary): string | undefined {
	const items = openTodos(conversation).map(
		({content, status}) => `${collapseSpaces(content)}${status === 'in-progress' ? ' (in progress)' : ''}`,
	);
	const part = listPart('Open to-dos of the conversation', items, mostTodos);
	return part && marked('record', part);
}
