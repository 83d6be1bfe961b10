// Finds the document in a scribe's answer. In doubt text is kept, since a stray sentence costs less than a lost one.
import type {Answer} from '../../agents/scribe.js';
import {type Block, looseHeadingLevel, parseOutline} from '../parse/outline.js';
import {plainHeading} from '../parse/sections.js';

/** Text that comes again after a cut is taken for a repeat only within these lengths. */
const repeatLength = {least: 8, most: 4000};

const markdownFence = /^\s*(?:`{3,}|~{3,})(?:markdown|md)[ \t]*\n/;

/** A model that was cut off may begin its line again. Returns how many characters that repeats. */
function measureRepeat(before: string, after: string): number {
	if (before.endsWith('\n')) return 0;
	for (let length = Math.min(before.length, repeatLength.most); length >= repeatLength.least; length--) {
		const start = before.length - length;
		const startsLine = start === 0 || before[start - 1] === '\n';
		if (startsLine && after.startsWith(before.slice(start))) return length;
	}
	return 0;
}

/** A model may also leave out the line break at which it was cut off. */
function lacksLineBreak(before: string, after: string): boolean {
	if (/^#{2,6} \S/.test(after)) return /[^\s#`]/.test(before.slice(-1));
	return /^- \S/.test(after) && /[.!?]/.test(before.slice(-1));
}

function joinAtCut(before: string, piece: string): string {
	const hasOpenFence = before.split(/^/m).some(line => markdownFence.test(line));
	const after = hasOpenFence ? piece.replace(markdownFence, '') : piece;
	const repeated = measureRepeat(before, after);
	if (repeated > 0) return before + after.slice(repeated);
	return lacksLineBreak(before, after) ? `${before}\n${after}` : before + after;
}

/** One text, of the pieces into which an output limit cut it. */
const joinPieces = (pieces: readonly string[]) => pieces.reduce(joinAtCut, '');

type Fence = {line: number; marks: string; language: string};

const isHeading = (line: string) => /^#{1,6} /.test(line);

const canClose = (fence: Fence, opening: Fence) => fence.marks.startsWith(opening.marks);

function listFences(lines: readonly string[]): Fence[] {
	return lines.flatMap((text, line) => {
		const [, marks, language = ''] = /^ {0,3}(`{3,}|~{3,})([^`]*)$/.exec(text) ?? [];
		return marks ? [{line, marks, language: language.trim().toLowerCase()}] : [];
	});
}

/** A fence holds the document if no heading comes before it, and it says that it is Markdown or starts like a document. */
function isWrapper({line, language}: Fence, lines: readonly string[]): boolean {
	if (lines.slice(0, line).some(isHeading)) return false;
	if (language === 'markdown' || language === 'md') return true;
	const firstLine = lines.slice(line + 1).find(text => text.trim() !== '') ?? '';
	const isPlain = language === '' || language === 'text';
	return isPlain && (line === 0 || isHeading(firstLine));
}

/**
 * Models nest fences of one length, which Markdown does not allow. So the inner fences are paired off, and the
 * wrapper ends at the first one that has no partner.
 */
function findWrapperEnd(wrapper: Fence, fences: readonly Fence[]): number | undefined {
	let inner: Fence | undefined;
	const mayEndWrapper = (fence: Fence) => fence.language === '' && canClose(fence, wrapper);
	for (const fence of fences) {
		if (!inner) inner = fence;
		else if (!canClose(fence, inner)) continue;
		else if (fence.language === '') inner = undefined;
		else if (mayEndWrapper(inner)) break;
		if (inner && wrapper.marks.length > 3 && mayEndWrapper(inner)) break;
	}
	return inner && mayEndWrapper(inner) ? inner.line : undefined;
}

/** What a fence round the document holds, and then any more of the document that follows it; else the reply as it is. */
function unwrapReply(reply: string): string[] {
	const lines = reply
		.replace(/^\s*\n/, '')
		.trimEnd()
		.split(/\r?\n/);
	const [wrapper, ...fences] = listFences(lines);
	if (!wrapper || !isWrapper(wrapper, lines)) return [lines.join('\n')];
	const end = findWrapperEnd(wrapper, fences) ?? lines.length;
	const rest = lines.slice(end + 1);
	const inside = lines.slice(wrapper.line + 1, end).join('\n');
	return rest.some(isHeading) ? [inside, ...unwrapReply(rest.join('\n'))] : [inside];
}

type Heading = {name: string; level: number; line: number; hasBody: boolean};

const boldLine = /^\*\*([^*\n]+)\*\*:?(?:\n|$)/;

function readHeading(block: Block, next: Block | undefined): Heading[] {
	if (block.quoted || block.depth > 0) return [];
	const hasBody = next !== undefined && next.kind !== 'heading';
	if (block.level) return [{name: plainHeading(block.text), level: block.level, line: block.start, hasBody}];
	const [whole, title] = (block.kind === 'text' && boldLine.exec(block.text)) || [];
	if (!title) return [];
	return [
		{name: plainHeading(title), level: looseHeadingLevel, line: block.start, hasBody: hasBody || whole !== block.text},
	];
}

function listHeadings(text: string): Heading[] {
	const outline = parseOutline(text);
	return outline.flatMap((block, index) => readHeading(block, outline[index + 1]));
}

/** The headings of a document's sections: the highest level that is more than a title. */
function listSectionHeadings(headings: readonly Heading[]): Heading[] {
	const levels = [...new Set(headings.map(({level}) => level))].sort();
	const byLevel = levels.map(level => headings.filter(heading => heading.level === level));
	return byLevel.find(peers => new Set(peers.map(({name}) => name)).size > 1) ?? byLevel[0] ?? [];
}

const longestRemark = 400;
const listOrCode = /^\s*([-*+] |\d+[.)] |\||```|~~~)/m;

/** A few sentences, such as a model says round its work. */
const isRemark = (text: string) => text.length <= longestRemark && !listOrCode.test(text);

const openingWords =
	/^(here(’s|'s| is)|sure\b|okay\b|i(’ll|'ll| will| have| now)|let me\b|now i\b)|[:：]\s*(---\s*)?$/i;
const closingWords = /\n\n(---\n+)?(let me (know|check|read|look|verify|confirm)|i hope th|would you like me)[^\n]*$/i;

/** Takes off the words that lead up to the first heading, and those that sign off. */
function dropChatter(text: string, firstHeading: Heading): string {
	const lines = text.split('\n');
	const lead = lines.slice(0, firstHeading.line).join('\n').trim();
	const start = isRemark(lead) && openingWords.test(lead) && !lead.startsWith('---') ? firstHeading.line : 0;
	return lines.slice(start).join('\n').trimEnd().replace(closingWords, '');
}

const endsInHeading = (text: string) => parseOutline(text).at(-1)?.kind === 'heading';

/** Joins what was written before, between and after tool calls, without the remarks. */
function joinReplies(replies: readonly string[]): string {
	let document = '';
	for (const reply of replies) {
		const [heading] = listHeadings(reply);
		const goesOn = document !== '' && (!isRemark(reply) || endsInHeading(document));
		if (heading) document += `\n\n${dropChatter(reply, heading)}`;
		else if (goesOn) document += `\n\n${reply}`;
	}
	return document.trim();
}

/** Of a document that was written again, keeps the later sections, and the earlier ones that were not repeated. */
function dropEarlierVersions(text: string): string {
	const lines = text.split('\n');
	const headings = listSectionHeadings(listHeadings(text));
	const sections = headings.map(({name, line}, index) => ({name, lines: lines.slice(line, headings[index + 1]?.line)}));
	const [first, second] = sections;
	const restart = sections.findLastIndex(
		({name}, index) => name === first?.name && (!second || sections[index + 1]?.name === second.name),
	);
	if (restart <= 0) return text;
	const later = sections.slice(restart);
	const earlier = new Map(sections.slice(0, restart).map(section => [section.name, section]));
	for (const {name} of later) earlier.delete(name);
	const kept = [...later, ...earlier.values()].map(section => `${section.lines.join('\n').trimEnd()}\n`);
	return [...lines.slice(0, headings[0]?.line), ...kept].join('\n');
}

/** With this many filled headings a text is a document, in whatever language they are. */
const enoughHeadings = 4;

const isQuestion = (text: string) => /[?？؟]\s*$/.test(text);

/** A template without headings gives little to go by. A few lines, or many words, that ask nothing will do. */
function isPlainDocument(text: string): boolean {
	const isShort = text.length <= longestRemark;
	return !isShort || (text.split('\n').filter(Boolean).length > 1 && !isQuestion(text));
}

function followsTemplate(text: string, wanted: readonly Heading[]): boolean {
	const names = new Set(wanted.map(({name}) => name));
	const sectionCount = listSectionHeadings(wanted).length;
	const headings = listHeadings(text);
	const filled = headings.filter(({hasBody}) => hasBody);
	const named = filled.filter(({name}) => names.has(name));
	return named.length >= Math.min(2, sectionCount) || filled.length >= Math.min(enoughHeadings, sectionCount);
}

/** The document in an answer; nothing if the answer is a question, a refusal or an empty form. */
export function readAnswer(answer: Answer, template: string): string | undefined {
	const replies = answer.map(joinPieces).flatMap(unwrapReply).filter(Boolean);
	const wanted = listHeadings(template);
	const document = dropEarlierVersions(joinReplies(replies)).trim();
	if (document !== '' && followsTemplate(document, wanted)) return `${document}\n`;
	if (wanted.some(({level}) => level < looseHeadingLevel)) return undefined;
	const plain = replies.filter(isPlainDocument).join('\n\n');
	return plain === '' ? undefined : `${plain}\n`;
}

/** Its sections are all there under other names, as in another language. */
export function hasOwnHeadings(document: string, template: string): boolean {
	const countSections = (text: string) => listSectionHeadings(listHeadings(text)).length;
	const names = new Set(listHeadings(template).map(({name}) => name));
	const named = listHeadings(document).filter(({name}) => names.has(name));
	return named.length < 2 && countSections(document) >= countSections(template);
}
