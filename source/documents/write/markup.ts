// Edits to a document's text. Each leaves every other line as it was written.
import type {Claim} from '../parse/claims.js';
import {findCodeRanges} from '../parse/markdown.js';
import {type Block, isWritersHeading, listSections, parseOutline} from '../parse/outline.js';
import {type Section, sectionNames, sections} from '../parse/sections.js';
import {closeOpenBlock} from './close-block.js';
import {clip} from './spelling.js';

export {dropEmptyParts} from './empty-parts.js';
export {withoutRecord, withoutRemarks} from './writers-text.js';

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
