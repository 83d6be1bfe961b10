// The record: the parts of a document that Forkline itself adds, from git and the transcript.

import type {DirtyFile} from '../../git/file-state.js';
import {pullRequestWords} from '../../git/pull-request.js';
import {conversationFileName} from '../../model/handoffs/folder.js';
import {count} from '../../text/template.js';
import {describeStoredCheck, type StoredCheck} from '../checks/stored-check.js';
import type {Sidecar} from '../sidecar.js';
import type {Sources} from './compose.js';
import {byTime} from './evidence.js';
import type {Facts} from './facts.js';
import {listPart} from './list-part.js';
import {code, codeCommand, fence, marked} from './markup.js';
import {describePlace} from './record-place.js';
import {clipStart, collapseSpaces, outcomeWords} from './spelling.js';
import {type CommandRun, openTodos, type TranscriptSummary} from './transcript-summary.js';

type Surroundings = Pick<Sidecar, 'work' | 'forge'> & {
	root: string;
	sources: Pick<Sources, 'previous' | 'hasConversationFile' | 'keptText'>;
};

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
