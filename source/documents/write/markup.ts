// Edits to a document's text. Each leaves every other line as it was written.
import type {Claim} from '../parse/claims.js';
import {type Block, listSections, looseHeadingLevel, parseOutline} from '../parse/outline.js';
import {type Section, sectionNames, sections} from '../parse/sections.js';
import {clip} from './spelling.js';

/** Puts text between the markers that say that Forkline added it. */
export const marked = (name: 'record' | 'words', body: string) =>
	`<!-- forkline:${name} -->\n\n${body}\n\n<!-- /forkline:${name} -->`;

/** Code that shows as it is, whatever backticks it holds. */
export function code(text: string): string {
	const backtickRuns = text.match(/`+/g) ?? [];
	const longestRun = Math.max(0, ...backtickRuns.map(run => run.length));
	const fence = '`'.repeat(longestRun + 1);
	const padding = longestRun > 0 ? ' ' : '';
	const oneLine = text.replace(/\s*\n\s*/g, ' ');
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
		.split('\n')
		.map(line => `> ${line}`.trimEnd())
		.join('\n');

const wholeRecord = /^<!-- forkline:(record|words) -->$[\s\S]*?^<!-- \/forkline:\1 -->$\n{0,2}/gm;
const strayRecordMarker = /^<!-- \/?forkline:(record|words) -->$\n?/gm;
/** Forkline's remark beside a claim. A downgrade's reason is not matched, since its claim stays Reported. */
const remarkOnCheck = / \[Forkline: (?!downgraded)[^\]\n]*\]/g;

export const withoutRemarks = (text: string) => text.replace(remarkOnCheck, '');

/** Takes out what Forkline added last time, or what a writer passed off as Forkline's. */
export const withoutRecord = (text: string) =>
	withoutRemarks(text).replace(wholeRecord, '').replace(strayRecordMarker, '');

/** Code is matched too, so that the word is left alone inside it. */
const codeOrVerified = /(`+)[^`]*\1|(?<!not )\bverified\b/gi;
/** What stands before a line's words: indentation, quote and table marks, and a list marker. */
const linePrefix = /^[\s>|]*(?:(?:[-*+]|\d+[.)])\s+)?/;

function labelAsReported(line: string, {byHeading}: Claim): string {
	if (byHeading) return line.replace(linePrefix, '$&Reported: ');
	return line.replace(codeOrVerified, (found, backticks) => (backticks ? found : 'Reported'));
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

const writersComment = /<!--(?! \/?forkline)[\s\S]*?-->/g;
/** Nothing, or "none", "n/a" or "nothing" with some punctuation. */
const wordForNothing = /^([-*_(\s]*(none|n\/a|nothing)?[-*_).\s]*)$/i;

const saysNothing = (lines: string[]) => wordForNothing.test(lines.join('\n').replace(writersComment, '').trim());

/** A part is a writer's `#` heading below the level of the sections, with no deeper heading under it. */
function isInnermostPart({level = 0, own}: Block, next: Block | undefined, sectionLevel: number): boolean {
	const hasSubheading = (next?.level ?? 0) > level;
	return !own && level > sectionLevel && level < looseHeadingLevel && !hasSubheading;
}

/** Drops the parts under a section's heading that hold nothing, or only a word for nothing. */
export function dropEmptyParts(text: string): string {
	const lines = text.split('\n');
	const headings = parseOutline(text).filter(({kind, quoted}) => kind === 'heading' && !quoted);
	const sectionLevel = headings.find(({section}) => section)?.level ?? looseHeadingLevel;
	const parts = headings.flatMap((heading, index) => {
		const next = headings[index + 1];
		return isInnermostPart(heading, next, sectionLevel) ? [{heading, end: next?.start ?? lines.length}] : [];
	});
	// From the last to the first, so that the line numbers of those still to come hold.
	for (const {heading, end} of parts.toReversed())
		if (saysNothing(lines.slice(heading.end, end))) lines.splice(heading.start, end - heading.start);
	return lines.join('\n');
}

/** The line of the heading that ends a section; nothing if the section is absent or the last. */
function findSectionEnd(text: string, section: Section): number | undefined {
	const headings = parseOutline(text).filter(({kind, own, quoted}) => kind === 'heading' && !own && !quoted);
	const opening = headings.find(heading => heading.section === section);
	if (!opening) return undefined;
	const endsSection = (heading: Block) => (heading.level ?? 0) <= (opening.level ?? 0) || heading.section !== section;
	return headings.find(heading => heading.start > opening.start && endsSection(heading))?.start;
}

/** Adds text at the end of a section; where the document has no such section, at its own end. */
export function addToSection(text: string, section: Section, addition: string): string {
	const lines = text.trimEnd().split('\n');
	const end = findSectionEnd(text, section) ?? lines.length;
	const before = lines.slice(0, end).join('\n').trimEnd();
	const after = lines.slice(end).join('\n');
	return `${[before, addition, after].filter(Boolean).join('\n\n')}\n`;
}

/** A scribe's document has all eight headings, even where it left one out. */
export function withAllSections(text: string): string {
	const present = listSections(parseOutline(text));
	const missing = sectionNames.filter(name => !present.includes(name));
	const placeholders = missing.map(name => `## ${sections[name].heading}\n\nThe scribe left this out.`);
	return `${[text.trimEnd(), ...placeholders].join('\n\n')}\n`;
}
