import {join} from 'node:path';
import {readAsset} from '../../system/assets.js';
import {tryStat} from '../../system/files.js';
import {fill} from '../../text/template.js';
import type {Facts} from './facts.js';
import {bullets, code, codeCommand, quote} from './markup.js';
import {collapseSpaces, outcomeWords, shortenPath} from './spelling.js';
import {type CommandRun, openTodos} from './transcript-summary.js';

const mostFiles = 15;
const mostFailures = 5;
const mostSteps = 5;

const paragraphs = (...parts: string[]) => parts.join('\n\n');
const numbered = (items: string[]) => items.map((item, index) => `${index + 1}. ${item}`).join('\n');

/** Files that still exist: those that the conversation edited, the latest first, then the other dirty ones. */
function listChangedFiles({conversation, snapshot, top}: Facts): string[] {
	const edited = [...conversation.files.keys()].map(path => shortenPath(path, top)).reverse();
	const dirty = snapshot?.dirty.map(({path}) => path) ?? [];
	const existing = [...new Set([...edited, ...dirty])].filter(path => tryStat(join(top, path)));
	return existing.slice(0, mostFiles);
}

function draftDecisions({conversation: {summary}, speaker}: Facts): string {
	if (!summary) return 'Not recorded. Commit messages may hold some.';
	return paragraphs(`${speaker}'s own summary at the last compaction:`, quote(summary));
}

function draftState({conversation: {lastReply}, speaker}: Facts): string {
	if (!lastReply) return 'No reply was found.';
	return paragraphs(`${speaker}'s last reply, unchecked:`, quote(lastReply));
}

function draftReferences({gitFailure}: Facts, files: string[]): string {
	if (files.length > 0) return bullets(files.map(code));
	return gitFailure ? 'Not known, since git could not be asked which files changed.' : 'No changed files were found.';
}

function draftOpenThreads(failures: CommandRun[]): string {
	const threads = failures.map(
		run =>
			`UNKNOWN: the last run of ${codeCommand(run.command)} ${outcomeWords(run)}. Next check: run it again. Reference: the commands above.`,
	);
	return bullets(threads) || 'No command failed at its last run.';
}

function draftNextSteps({conversation}: Facts): string {
	const todos = openTodos(conversation);
	const begun = todos.filter(({status}) => status === 'in-progress');
	const waiting = todos.filter(({status}) => status !== 'in-progress');
	const steps = [...begun, ...waiting].slice(0, mostSteps).map(({content}) => collapseSpaces(content));
	return numbered(steps) || 'Not recorded. Ask the user, after reading their latest prompt.';
}

function draftQuestions({snapshot}: Facts, files: string[], failures: CommandRun[]): string {
	const questions: string[] = [];
	if (snapshot?.head) questions.push(`What does commit ${snapshot.head.slice(0, 7)} change?`);
	if (snapshot?.dirty[0]) questions.push(`What is uncommitted in ${code(snapshot.dirty[0].path)}?`);
	if (files[0]) questions.push(`Does ${code(files[0])} do what the user asked for?`);
	if (failures[0]) questions.push(`Does ${codeCommand(failures[0].command)} still fail, and why?`);
	return numbered(questions) || 'There are no sources to ask about.';
}

/** A document made of quotations and facts alone. Where it knows nothing, it says so. */
export function draftText(facts: Facts): string {
	const files = listChangedFiles(facts);
	const runs = [...facts.conversation.commands.values()];
	const failures = runs.filter(({outcome}) => outcome === 'failed').slice(-mostFailures);
	return fill(readAsset('templates/draft.md'), {
		decisions: draftDecisions(facts),
		state: draftState(facts),
		references: draftReferences(facts, files),
		open: draftOpenThreads(failures),
		next: draftNextSteps(facts),
		questions: draftQuestions(facts, files, failures),
	});
}
