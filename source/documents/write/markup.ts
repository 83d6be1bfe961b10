// Edits to a document's text. Each leaves every other line as it was written.
import type {Claim} from '../parse/claims.js';
import {listSections, parseOutline} from '../parse/outline.js';
import {type Section, sectionNames, sections} from '../parse/sections.js';

export const marked = (name: 'record' | 'notes', body: string) =>
	`<!-- forkline:${name} -->\n\n${body}\n\n<!-- /forkline:${name} -->`;

/** Code that shows as it is, whatever backticks it holds. */
export function code(text: string): string {
	const ticks = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(run => run.length)) + 1);
	const pad = ticks.length > 1 ? ' ' : '';
	return `${ticks}${pad}${text.replace(/\s*\n\s*/g, ' ')}${pad}${ticks}`;
}

export const quote = (text: string) =>
	text
		.split('\n')
		.map(line => `> ${line}`.trimEnd())
		.join('\n');

/** Takes out what Forkline added last time, or what a writer passed off as Forkline's. */
export function withoutRecord(text: string): string {
	return withoutRemarks(text)
		.replace(/^<!-- forkline:record -->$[\s\S]*?^<!-- \/forkline:record -->$\n{0,2}/gm, '')
		.replace(/^<!-- \/?forkline:record -->$\n?/gm, '');
}

/** A downgrade's reason stays, since its claim stays Reported. */
export const withoutRemarks = (text: string) => text.replace(/ \[Forkline: (?!downgraded)[^\]\n]*\]/g, '');

const reported = (line: string) =>
	line.replace(/(`+)[^`]*\1|(?<!not )\bverified\b/gi, (found, ticks) => (ticks ? found : 'Reported'));

/** Puts a remark at the end of a claim, and with `downgrade` turns its label into Reported. */
export function annotate(lines: string[], claim: Claim, remark: string, downgrade: boolean): void {
	const first = lines[claim.start] ?? '';
	if (downgrade)
		lines[claim.start] = claim.byHeading
			? first.replace(/^[\s>|]*(?:(?:[-*+]|\d+[.)])\s+)?/, '$&Reported: ')
			: reported(first);
	const last = (lines[claim.last] ?? '').trimEnd();
	const note = ` [Forkline: ${remark.replaceAll(']', ')')}]`;
	lines[claim.last] = last.endsWith('|')
		? `${last.slice(0, -1).trimEnd()}${note.replaceAll('|', '\\|')} |`
		: last + note;
}

/** Drops the parts under a section's heading that hold nothing, or only a word for nothing. */
export function dropEmptyParts(text: string): string {
	const lines = text.split('\n');
	const headings = parseOutline(text).filter(({kind, quoted}) => kind === 'heading' && !quoted);
	const lineCount = lines.length;
	const top = headings.find(({section}) => section)?.level ?? 7;
	for (let index = headings.length - 1; index >= 0; index--) {
		const [heading, next] = [headings[index], headings[index + 1]];
		if (
			!heading?.level ||
			heading.own ||
			heading.level <= top ||
			heading.level > 6 ||
			(next?.level ?? 0) > heading.level
		)
			continue;
		const end = next?.start ?? lineCount;
		const body = lines
			.slice(heading.end, end)
			.join('\n')
			.replace(/<!--(?! \/?forkline)[\s\S]*?-->/g, '')
			.trim();
		if (/^([-*_(\s]*(none|n\/a|nothing)?[-*_).\s]*)$/i.test(body)) lines.splice(heading.start, end - heading.start);
	}
	return lines.join('\n');
}

/** Adds text at the end of a section; where the document has no such section, at its own end. */
export function addToSection(text: string, section: Section, addition: string): string {
	const lines = text.trimEnd().split('\n');
	const headings = parseOutline(text).filter(({kind, own, quoted}) => kind === 'heading' && !own && !quoted);
	const own = headings.find(heading => heading.section === section);
	const next =
		own &&
		headings.find(
			({start, level = 0, section: other}) => start > own.start && (level <= (own.level ?? 0) || other !== section),
		);
	const at = next?.start ?? lines.length;
	return `${[lines.slice(0, at).join('\n').trimEnd(), addition, lines.slice(at).join('\n')].filter(Boolean).join('\n\n')}\n`;
}

/** A scribe's document has all eight headings, even where it left one out. */
export function withAllSections(text: string): string {
	const present = listSections(parseOutline(text));
	const missing = sectionNames.filter(name => !present.includes(name));
	return `${[text.trimEnd(), ...missing.map(name => `## ${sections[name].heading}\n\nThe scribe left this out.`)].join('\n\n')}\n`;
}
