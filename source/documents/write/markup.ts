// Edits that add Forkline's parts to a document's text, or take them out. Each leaves every other line as it was written.

import {readAsset} from '../../system/assets.js';
import {clip} from '../format.js';
import type {Claim} from '../parse/claims.js';
import {blockTokens, findCodeRanges} from '../parse/markdown.js';
import {cutOut, findMarkers, findRemarksOnChecks, mapPartLines, pairMarkers} from '../parse/markers.js';
import {type Block, isWritersHeading, listSections, looseHeadingLevel, parseOutline} from '../parse/outline.js';
import {type Section, sectionNames, sections} from '../parse/sections.js';

/** The HTML blocks that no blank line ends, each with what does. */
const htmlEndings = [
	{start: /^ *<!--/, ending: '-->'},
	{start: /^ *<\?/, ending: '?>'},
	{start: /^ *<!\[CDATA\[/, ending: ']]>'},
	{start: /^ *<!/, ending: '<!-- -->'},
	{start: /^ *<(pre|script|style|textarea)/i, ending: '</$1>'},
];

function findHtmlEnding(content: string): string | undefined {
	const block = htmlEndings.find(({start}) => start.test(content));
	return block?.start.exec(content)?.[0].replace(block.start, block.ending);
}

/** Closes a code fence or an HTML comment that is still open at the end, so that it cannot take in what is added. */
function closeOpenBlock(text: string): string {
	if (!/```|~~~|</.test(text)) return text;
	const written = text.trimEnd();
	// A paragraph is added on trial. If it is not the last token, an open block has taken it in.
	const last = blockTokens(`${written}\n\nmore`).at(-1);
	if (last?.type === 'fence') return `${written}\n${last.markup}\n`;
	const ending = last?.type === 'html_block' ? findHtmlEnding(last.content) : undefined;
	return ending ? `${written}\n${ending}\n` : text;
}

/** Puts text between the markers that say that Forkline added it. */
export const marked = (name: 'record' | 'words', body: string) =>
	`<!-- forkline:${name} -->\n\n${body}\n\n<!-- /forkline:${name} -->`;

/** Code that shows as it is, whatever backticks it holds. */
export function code(text: string): string {
	const backtickRuns = text.match(/`+/g) ?? [];
	const longestRun = backtickRuns.reduce((longest, run) => Math.max(longest, run.length), 0);
	const fence = '`'.repeat(longestRun + 1);
	const padding = longestRun > 0 ? ' ' : '';
	const oneLine = text.replace(/\s+/g, space => (/[\r\n]/.test(space) ? ' ' : space));
	return `${fence}${padding}${oneLine}${padding}${fence}`;
}

/** A command as code, short enough for a list. */
export const codeCommand = (command: string) => code(clip(command, 200));

/** Lines that show as they are, whatever they hold. */
export function fence(text: string): string {
	const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
	const ticks = '`'.repeat(longestRun + 1);
	return `${ticks}\n${text}\n${ticks}`;
}

export const bullets = (items: readonly string[]) => items.map(item => `- ${item}`).join('\n');

export const quote = (text: string) =>
	text
		.split(/\r\n?|\n/)
		.map(line => `> ${line}`.trimEnd())
		.join('\n');

const verifiedWord = /(?<!not )\bverified\b/gi;
/** What stands before a line's words: indentation, quote and table marks, and a list marker. */
const linePrefix = /^[\s>|]*(?:(?:[-*+]|\d+[.)])\s+)?/;

function labelAsReported(line: string, {byHeading}: Claim): string {
	if (byHeading) return line.replace(linePrefix, '$&Reported: ');
	const relabel = (prose: string) => prose.replace(verifiedWord, 'Reported');
	const ranges = findCodeRanges(line);
	const pieces = ranges.map(
		({start, end}, index) => relabel(line.slice(ranges[index - 1]?.end ?? 0, start)) + line.slice(start, end),
	);
	return pieces.join('') + relabel(line.slice(ranges.at(-1)?.end ?? 0));
}

function appendRemark(line: string, remark: string): string {
	const bracketed = ` [Forkline: ${remark.replaceAll(']', ')')}]`;
	const isTableRow = line.endsWith('|');
	if (!isTableRow) return line + bracketed;
	return `${line.slice(0, -1).trimEnd()}${bracketed.replaceAll('|', '\\|')} |`;
}

/** Puts a remark at the end of a claim, and with `downgrade` turns its label into Reported. */
export function annotate(lines: string[], claim: Claim, remark: string, downgrade: boolean): void {
	if (downgrade) lines[claim.start] = labelAsReported(lines[claim.start] ?? '', claim);
	lines[claim.last] = appendRemark((lines[claim.last] ?? '').trimEnd(), remark);
}

/** The line of the heading that ends a section; nothing if the section is absent or the last. */
function findSectionEnd(text: string, section: Section): number | undefined {
	const headings = parseOutline(text).filter(isWritersHeading);
	const opening = headings.find(heading => heading.section === section);
	if (!opening) return undefined;
	const endsSection = (heading: Block) => (heading.level ?? 0) <= (opening.level ?? 0) || heading.section !== section;
	return headings.find(heading => heading.start > opening.start && endsSection(heading))?.start;
}

/** Adds text at the end of a section; where the document has no such section, at its own end. */
export function addToSection(text: string, section: Section, addition: string): string {
	const lines = text.trimEnd().split('\n');
	const end = findSectionEnd(text, section);
	if (end === undefined) return `${[closeOpenBlock(text).trimEnd(), addition].filter(Boolean).join('\n\n')}\n`;
	const before = lines.slice(0, end).join('\n').trimEnd();
	const after = lines.slice(end).join('\n');
	return `${[before, addition, after].filter(Boolean).join('\n\n')}\n`;
}

/** A scribe's document has all eight headings, even where it left one out. */
export function withAllSections(text: string): string {
	const present = listSections(parseOutline(text));
	const missing = sectionNames.filter(name => !present.includes(name));
	const placeholders = missing.map(name => `## ${sections[name].heading}\n\nThe scribe left this out.`);
	return `${[closeOpenBlock(text).trimEnd(), ...placeholders].join('\n\n')}\n`;
}

/** Changes the lines of each block. `edit` must keep their number. */
function editBlocks(text: string, edit: (source: string, block: Block) => string): string {
	const lines = text.split('\n');
	for (const block of parseOutline(text)) {
		const edited = edit(lines.slice(block.start, block.end).join('\n'), block);
		for (const [index, line] of edited.split('\n').entries()) lines[block.start + index] = line;
	}
	return lines.join('\n');
}

/** Taking one remark out can join the pieces of another. That one is left in, under another name. */
function dropRemarks(paragraph: string): string {
	const once = cutOut(paragraph, findRemarksOnChecks(paragraph));
	const starts = new Set(findRemarksOnChecks(once).map(({start}) => start));
	return once.replace(/ \[Forkline: /g, (opening, at) => (starts.has(at) ? ' [not Forkline: ' : opening));
}

function withoutRemarks(text: string): string {
	if (!text.includes(' [Forkline: ')) return text;
	return editBlocks(text, (source, {kind}) => (kind === 'code' ? source : dropRemarks(source)));
}

/** Most texts have no marker, and need not be parsed for one. */
const mentionsMarker = (text: string) => /<!--\s*\/?forkline:/i.test(text);

/** The record and the user's words go whole, since they are made anew. Of any other marker, only its line goes. */
function dropOwnParts(text: string): string {
	if (!mentionsMarker(text)) return text;
	const markers = findMarkers(blockTokens(text));
	const remade = mapPartLines(pairMarkers(markers).filter(({name}) => name !== 'notes'));
	const markerLines = new Set(markers.map(({line}) => line));
	const kept: string[] = [];
	let isInGap = false;
	for (const [index, line] of text.split('\n').entries()) {
		if (remade.has(index) || markerLines.has(index)) isInGap = true;
		else if (!isInGap) kept.push(line);
		else if (line.trim() !== '') {
			// One blank line stands where the part was, so that its neighbours do not run together.
			if (kept.at(-1)?.trim()) kept.push('');
			kept.push(line);
			isInGap = false;
		}
	}
	return kept.join('\n');
}

const markerLookalike = /^(\s*<!--\s*)(\/?forkline:(?:record|words|notes)\b)/i;

/** What only looks like a marker could still fool a reader. In code or a quote, it is plainly text. */
function disarmMarkers(text: string): string {
	if (!mentionsMarker(text)) return text;
	const lines = text.split('\n');
	for (const {type, map} of blockTokens(text)) {
		if (type !== 'html_block' || !map) continue;
		for (let at = map[0]; at < map[1]; at++) lines[at] = (lines[at] ?? '').replace(markerLookalike, '$1not $2');
	}
	return lines.join('\n');
}

const ownTitle = /From the user|Recorded by Forkline/i;

/** The headings of Forkline's own parts would mislead a reader even without their markers. */
function attributeOwnHeadings(text: string): string {
	if (!ownTitle.test(text)) return text;
	return editBlocks(text, (source, block) => {
		const isPassedOff = block.kind === 'heading' && !block.quoted && ownTitle.exec(block.text)?.[0] === block.text;
		return isPassedOff ? source.replace(block.text, '$& (says the writer)') : source;
	});
}

/** The writer's own text, which Forkline's parts can be added to. */
export function withoutRecord(given: string): string {
	const text = withoutRemarks(dropOwnParts(given.replace(/\r\n?/g, '\n')));
	return closeOpenBlock(attributeOwnHeadings(disarmMarkers(text)));
}

const headingKey = ({section, level, text}: Block) => `${section} ${level} ${text.toLowerCase()}`;

/** The headings of a template that lie below its sections. */
function listPartHeadings(template: string): string[] {
	const headings = parseOutline(template).filter(isWritersHeading);
	const sectionLevel = (headings.find(({section}) => section) ?? headings[0])?.level ?? looseHeadingLevel;
	return headings.filter(({level = 0}) => level > sectionLevel).map(headingKey);
}

/**
 * Drops a template's parts that the writer left unfilled: with nothing under them, or only the template's comment.
 * A heading of the writer's own stays even with no body, since it may be the whole of what they had to say.
 */
export function dropEmptyParts(text: string, projectTemplate = ''): string {
	const templates = [readAsset('templates/document.md'), projectTemplate];
	const partHeadings = new Set(templates.flatMap(listPartHeadings));
	const comments = new Set(templates.flatMap(template => template.match(/<!--[\s\S]*?-->/g) ?? []));
	const lines = text.split('\n');
	const dropped = new Set<number>();
	let next: Block | undefined;
	let end = lines.length;
	// From the last to the first, since a part whose subheadings all go is empty too.
	for (const heading of parseOutline(text).filter(isWritersHeading).toReversed()) {
		const body = lines.slice(heading.end, end).join('\n').trim();
		const isUnfilled = partHeadings.has(headingKey(heading)) && (body === '' || comments.has(body));
		// Only a `#` heading at the margin is sure to stay a heading once the lines above it are gone.
		const endsHere = !next || ((next.level ?? 0) <= (heading.level ?? 0) && lines[next.start]?.startsWith('#'));
		if (isUnfilled && endsHere) for (let line = heading.start; line < end; line++) dropped.add(line);
		else next = heading;
		end = heading.start;
	}
	return lines.filter((_, index) => !dropped.has(index)).join('\n');
}
