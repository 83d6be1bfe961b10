// Finds the document in a scribe's answer. In doubt text is kept, since a stray sentence costs less than a lost one.
import type {Answer} from '../../agents/scribe.js';
import {type Block, looseHeadingLevel, parseOutline} from '../parse/outline.js';
import {plainHeading} from '../parse/sections.js';
import {joinPieces, unwrapReply} from './answer-text.js';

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
