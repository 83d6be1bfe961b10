import {join} from 'node:path';
import {readAsset} from '../../system/assets.js';
import {tryStat} from '../../system/files.js';
import {fill} from '../../text/template.js';
import {openTodos} from '../conversation/transcript-summary.js';
import {clip, clipStart, collapseSpaces, outcomeWords} from '../format.js';
import type {Check} from '../sidecar.js';
import {bullets, code, codeCommand, quote} from './markup.js';
import type {Facts} from './record.js';

/** The end of a text, in at most about `bytes` bytes once each line is quoted. */
function keepEnd(text: string, bytes: number): string {
	const measure = (part: string) => Buffer.byteLength(part) + 2 * part.split('\n').length;
	let end = text;
	while (measure(end) > bytes) end = clipStart(end, Math.floor((0.98 * end.length * bytes) / measure(end)));
	return end;
}

/** An agent's summary at a compaction opens with an analysis, and ends with the pending tasks and the next step. */
const heading = (title: string) => new RegExp(String.raw`^[#*\d. ]{0,10}(?:${title})(?:[ *]*:[ *]*|[ *]*$)`, 'gim');

const summaryParts = [
	{label: '', start: heading('(?:optional |immediate )?next steps?')},
	{label: 'Pending: ', start: heading('pending tasks?')},
];

/** The next heading, or the words that the agent's program adds after the summary. */
const partEnd =
	/^(?:#{1,4} |[*\d. ]{0,10}(?:current work|(?:optional )?next step)|<\/summary>|If you need specific details|(?:Please c|C)ontinue the conversation)/im;

/** The summary's next step, then its pending tasks, each on one line. */
function findNextSteps(summary: string): string[] {
	return summaryParts.flatMap(({label, start}) => {
		const last = [...summary.matchAll(start)].at(-1);
		if (!last) return [];
		const [body = ''] = summary.slice(last.index + last[0].length).split(partEnd, 1);
		const text = collapseSpaces(body.replace(/^\s*```.*$/gm, '')).replace(/^(?:[-*]|\d+\.) /, '');
		return text === '' || /^(?:none|n\/a)\W*$/i.test(text) ? [] : [label + text];
	});
}

const mostFiles = 15;
const mostFailures = 5;
const mostSteps = 5;

const paragraphs = (...parts: string[]) => parts.join('\n\n');
const numbered = (items: string[]) => items.map((item, index) => `${index + 1}. ${item}`).join('\n');

/** Files that still exist: those that the conversation changed, the latest first, then other dirty ones, then the line's. */
function listChangedFiles({files, snapshot, top}: Facts): string[] {
	const dirty = snapshot?.dirty.map(({path}) => path) ?? [];
	const all = new Set([...files.own.toReversed(), ...dirty, ...files.earlier.toReversed()]);
	return [...all].filter(path => tryStat(join(top, path))).slice(0, mostFiles);
}

function draftDecisions({conversation: {summary}, speaker}: Facts, room: number): string {
	if (!summary) return 'Not recorded. Commit messages may hold some.';
	const end = keepEnd(summary, room);
	const extent = end.startsWith('…') ? ', without its start, which `forkline read` prints' : '';
	return paragraphs(`${speaker}'s own summary at the last compaction${extent}:`, quote(end));
}

export function draftState({conversation: {lastReply}, speaker}: Facts): string {
	if (!lastReply) return 'No reply was found.';
	return paragraphs(`${speaker}'s last reply, unchecked:`, quote(lastReply));
}

function draftReferences({gitFailure}: Facts, files: string[]): string {
	if (files.length > 0) return bullets(files.map(code));
	return gitFailure ? 'Not known, since git could not be asked which files changed.' : 'No changed files were found.';
}

function draftOpenThreads(failures: Check[]): string {
	const threads = failures.map(check => {
		const next = check.shape?.isRepeatable ? 'run it again' : 'read its output, since the command may change things';
		return `UNKNOWN: ${codeCommand(check.command)} ${outcomeWords(check)}, with no green run since. Next check: ${next}. Reference: ${check.evidence}.`;
	});
	return bullets(threads) || 'Forkline saw no failed check that lacks a later green run.';
}

function listStepsOfSummary({conversation: {summary, isSummaryOld}}: Facts): string[] {
	const caution = isSummaryOld ? "; the user's later words come first" : '; it may be done by now';
	return findNextSteps(summary ?? '').map(
		step => `${clip(step, 1000)} (From the last compaction's summary${caution}.)`,
	);
}

function draftNextSteps(facts: Facts): string {
	const todos = openTodos(facts.conversation);
	const begun = todos.filter(({status}) => status === 'in-progress');
	const waiting = todos.filter(({status}) => status !== 'in-progress');
	const steps = [...begun, ...waiting].slice(0, mostSteps).map(({content}) => collapseSpaces(content));
	return (
		numbered([...steps, ...listStepsOfSummary(facts)]) ||
		'Not recorded. Ask the user, after reading their latest prompt.'
	);
}

function draftQuestions({snapshot, files: {others}}: Facts, files: string[], failures: Check[]): string {
	const questions: string[] = [];
	if (snapshot?.head) questions.push(`What does commit ${snapshot.head.slice(0, 7)} change?`);
	if (snapshot?.dirty[0]) questions.push(`What is uncommitted in ${code(snapshot.dirty[0].path)}?`);
	const worked = files.find(path => !others.includes(path));
	if (worked) questions.push(`Does ${code(worked)} do what the user asked for?`);
	const failure = failures.findLast(({shape}) => shape?.isRepeatable);
	if (failure) questions.push(`Does ${codeCommand(failure.command)} still fail, and why?`);
	return numbered(questions) || 'There are no sources to ask about.';
}

/** The bytes that the user's words and a compaction's summary share, and the least that the summary gets. */
const room = {shared: 35_000, summary: 6000};

/** A document made of quotations and facts alone. Where it knows nothing, it says so. */
export function draftText(facts: Facts, words = ''): string {
	const files = listChangedFiles(facts);
	const failures = facts.openChecks.stored.slice(-mostFailures).map(({check}) => check);
	return fill(readAsset('templates/draft.md'), {
		decisions: draftDecisions(facts, Math.max(room.summary, room.shared - Buffer.byteLength(words))),
		state: draftState(facts),
		references: draftReferences(facts, files),
		open: draftOpenThreads(failures),
		next: draftNextSteps(facts),
		questions: draftQuestions(facts, files, failures),
	});
}
