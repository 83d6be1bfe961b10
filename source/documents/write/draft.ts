import {join} from 'node:path';
import {readAsset} from '../../system/assets.js';
import {tryStat} from '../../system/files.js';
import {fill} from '../../text/template.js';
import type {Evidence} from '../checks/evidence.js';
import {findClosingQuestion} from '../conversation/replies.js';
import {findOpenRequest, listTodos} from '../conversation/transcript-summary.js';
import {clip, clipStart, collapseSpaces, shorten} from '../format.js';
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

/** What the agent's program adds to a summary is meant for the conversation that was compacted. */
const boilerplate =
	/^(?:This session is being continued from|If you need specific details from before|(?:Please c|C)ontinue the conversation from|Recent messages are preserved).*$|<system-reminder>.*?<\/system-reminder>\n?/gm;

const retoldWords = /^[#* ]*\d\. \**All user messages\b.*?(?=^[#* ]{0,4}\d\. \**(?:Pending|Current))/ims;

/** Without the user's words, which are whole above, and the steps that it looked ahead to, which are given while they stand. */
function trimSummary(whole: string): string {
	const summary = whole.replace(retoldWords, '').replace(boilerplate, '');
	const starts = summaryParts.flatMap(({start}) => [...summary.matchAll(start)].at(-1)?.index ?? []);
	return summary.slice(0, Math.min(...starts.filter(index => index > 0))).trim();
}

function draftDecisions({conversation, speaker}: Facts, room: number): string {
	const summary = trimSummary(conversation.summary ?? '');
	if (!summary) return 'Not recorded. Commit messages may hold some.';
	const end = keepEnd(summary, room);
	const extent = end.startsWith('…') ? ', without its start, which `forkline read` prints' : '';
	const age = conversation.isSummaryOld ? '. Work has gone on since' : '';
	return paragraphs(`${speaker}'s own summary at the last compaction${extent}${age}:`, quote(end));
}

/** In bytes, for a reply before the last. */
const longestEarlierReply = 900;

/** The last few turns. What the user said in each is among their words, under the same number. */
export function draftState({conversation, speaker}: Facts): string {
	const request = findOpenRequest(conversation);
	const answered = conversation.exchanges.filter(({reply}) => reply).slice(-3);
	const replies = answered.flatMap(({turn, reply = '', isOver}, index) => {
		const isLast = index === answered.length - 1;
		const which =
			isLast && !request ? `${speaker}'s last reply` : `What ${speaker} ${isOver ? 'concluded' : 'last said'}`;
		return [
			`${which}${turn > 0 ? ` in turn ${turn}` : ''}, unchecked:`,
			quote(isLast ? reply : shorten(reply, longestEarlierReply)),
		];
	});
	const open = request ? [`The user's last request is still open: ${speaker} had not finished answering it.`] : [];
	return paragraphs(...open, ...replies) || 'No reply was found.';
}

function draftReferences({gitFailure}: Facts, files: string[]): string {
	if (files.length > 0) return bullets(files.map(code));
	return gitFailure ? 'Not known, since git could not be asked which files changed.' : 'No changed files were found.';
}

function draftOpenThreads({openChecks, standings}: Facts): string {
	const threads = openChecks.stored.slice(-mostFailures).map(({run, check}) => {
		const next = run.shape.isRepeatable ? 'run it again' : 'read its output, since the command may change things';
		return `UNKNOWN: ${codeCommand(check.command)} ${standings.describe(run)}. Next check: ${next}. Reference: ${check.evidence}.`;
	});
	return bullets(threads) || 'Forkline saw no failure that is still open.';
}

function draftNextSteps({conversation, speaker}: Facts): string {
	const {summary = '', isSummaryOld, exchanges} = conversation;
	const request = findOpenRequest(conversation)?.request;
	const last = exchanges.at(-1);
	const question = last?.isOver && findClosingQuestion(last.reply ?? '');
	const {open} = listTodos(conversation);
	const begun = open.filter(({status}) => status === 'in-progress');
	const steps = [
		...(request ? [`Go on with the user's open request: ${JSON.stringify(clip(collapseSpaces(request), 300))}`] : []),
		...(question
			? [`Get the user's answer to ${speaker}'s last question: ${JSON.stringify(clip(collapseSpaces(question), 300))}`]
			: []),
		...[...new Set([...begun, ...open])].slice(0, mostSteps).map(({content}) => collapseSpaces(content)),
		...(isSummaryOld ? [] : findNextSteps(summary)).map(
			step => `${clip(step, 1000)} (From the last compaction's summary.)`,
		),
	];
	return numbered(steps) || 'Not recorded. Ask the user, after reading their latest prompt.';
}

function draftQuestions({snapshot, files: {others}}: Facts, files: string[], failures: Evidence[]): string {
	const questions: string[] = [];
	if (snapshot?.head) questions.push(`What does commit ${snapshot.head.slice(0, 7)} change?`);
	if (snapshot?.dirty[0]) questions.push(`What is uncommitted in ${code(snapshot.dirty[0].path)}?`);
	const worked = files.find(path => !others.includes(path));
	if (worked) questions.push(`Does ${code(worked)} do what the user asked for?`);
	const failure = failures.findLast(({shape}) => shape.isRepeatable);
	if (failure) questions.push(`Does ${codeCommand(failure.command)} still fail, and why?`);
	return numbered(questions) || 'There are no sources to ask about.';
}

/** The bytes that the user's words and a compaction's summary share, and the least that the summary gets. */
const room = {shared: 9000, summary: 4000};

/** A document made of quotations and facts alone. Where it knows nothing, it says so. */
export function draftText(facts: Facts, words = ''): string {
	const files = listChangedFiles(facts);
	return fill(readAsset('templates/draft.md'), {
		decisions: draftDecisions(facts, Math.max(room.summary, room.shared - Buffer.byteLength(words))),
		state: draftState(facts),
		references: draftReferences(facts, files),
		open: draftOpenThreads(facts),
		next: draftNextSteps(facts),
		questions: draftQuestions(facts, files, facts.standings.open),
	});
}
