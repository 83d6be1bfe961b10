// The record: the parts of a document that Forkline itself adds, from git and the transcript.

import {pullRequestWords} from '../../git/pull-request.js';
import type {DirtyFile} from '../../git/snapshot.js';
import {conversationFileName} from '../../model/handoffs/folder.js';
import {count} from '../../text/template.js';
import type {Sidecar} from '../sidecar.js';
import type {Sources} from './compose.js';
import type {Facts} from './facts.js';
import {bullets, code, codeCommand, marked} from './markup.js';
import {describePlace} from './record-place.js';
import {collapseSpaces, outcomeWords, shortenPath} from './spelling.js';
import {openTodos, type TranscriptSummary} from './transcript-summary.js';

type Surroundings = Pick<Sidecar, 'work' | 'forge'> & {
	root: string;
	sources: Pick<Sources, 'previous' | 'hasConversationFile'>;
};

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

function describeSurroundings({root, work, forge, sources}: Surroundings, facts: Facts): string[] {
	const {damagedLines} = facts.conversation;
	const lines = describePlace(root, facts);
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
