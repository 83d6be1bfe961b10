// A document's labelled claims, and how one cites a run by its number, as in "(run 12: passed)".

import {findRemarks, withoutAnyRemark} from './markers.js';
import {type Block, codeSpans, isWritersProse} from './outline.js';

const labels = ['Verified', 'Reported', 'Inferred', 'Unknown'] as const;
export type Label = (typeof labels)[number];

export type Claim = {
	label: Label;
	text: string;
	/** Its first and last line, counted from 0. */
	start: number;
	last: number;
	/** It has its label from the heading above it. */
	byHeading: boolean;
	/** The pieces of code in it. */
	spans: string[];
};

const labelWord = `(${labels.join('|')})`;
const anyLabelWord = new RegExp(labelWord, 'i');

const codeSpan = /(`+)[^`]*\1/g;

/** A word in code or in Forkline's remark is no label. So code becomes `§`, and a remark zero-width spaces. */
function maskLine(line: string): string {
	const remarks = findRemarks(line);
	const masked = remarks.map(
		({start, end}, index) => line.slice(remarks[index - 1]?.end ?? 0, start) + '\u200b'.repeat(end - start),
	);
	const rest = line.slice(remarks.at(-1)?.end ?? 0);
	return [...masked, rest].join('').replace(codeSpan, code => '§'.repeat(code.length));
}

/** Where a label may stand in a masked line. */
const labelPlaces = [
	// At the start: "Verified: …", "**Verified** …", "Verified by …".
	new RegExp(
		String.raw`^(?:[^\p{L}\n]|\[x\]){0,16}${labelWord}(?=[*_\])]|\s*[:：—–|(（]|\s+-\s|\s+(?:by|with|via|that)\b|\s+§)`,
		'iu',
	),
	// Set off by brackets, emphasis or a table's cell: "… (verified)", "| Verified |".
	new RegExp(String.raw`(?:[[(|]\s?|\*\*|__)${labelWord}(?=:?\u200b*\s?(?:[\])|]|\*\*|__)|:)`, 'i'),
	// After punctuation, and before a colon or the end: "… — Verified".
	new RegExp(String.raw`(?:[.;,:—–]|\s-)\s+${labelWord}(?=:|[.\s\u200b]*$)`, 'i'),
];

function findLabel(line: string): Label | undefined {
	if (!anyLabelWord.test(line)) return undefined;
	const masked = maskLine(line);
	for (const place of labelPlaces) {
		const word = place.exec(masked)?.[1];
		// UNKNOWN in capitals is the status of a gap.
		if (word === undefined || word === 'UNKNOWN') continue;
		const label = labels.find(each => each.toLowerCase() === word.toLowerCase());
		if (label) return label;
	}
	return undefined;
}

/** A heading such as "Verified" or "Reported facts" labels what stands under it. */
function findHeadingLabel(heading: string): Label | undefined {
	const word = heading.replace(/ (facts|checks|claims)$/, '');
	return labels.find(label => label.toLowerCase() === word);
}

function findClaimsInBlock(block: Block): Omit<Claim, 'spans'>[] {
	const claims: Omit<Claim, 'spans'>[] = [];
	const lines = block.text.split('\n');
	for (const [index, line] of lines.entries()) {
		const label = findLabel(line);
		const previous = claims.at(-1);
		const lineNumber = block.start + index;
		if (label) {
			// Lines above the first label belong to its claim, since a label may also end one.
			const text = previous ? line : lines.slice(0, index + 1).join(' ');
			claims.push({label, text, start: lineNumber, last: lineNumber, byHeading: false});
		} else if (previous) {
			previous.text += ` ${line}`;
			previous.last = lineNumber;
		}
	}
	const label = findHeadingLabel(block.part);
	if (claims.length > 0 || !label) return claims;
	return [{label, text: lines.join(' '), start: block.start, last: block.start + lines.length - 1, byHeading: true}];
}

export function findClaims(outline: readonly Block[]): Claim[] {
	return outline
		.filter(isWritersProse)
		.flatMap(findClaimsInBlock)
		.map(claim => ({...claim, spans: codeSpans(withoutAnyRemark(claim.text))}));
}

export function countLabels(claims: readonly {label: Label}[]): Record<Label, number> {
	const counts = {Verified: 0, Reported: 0, Inferred: 0, Unknown: 0};
	for (const {label} of claims) counts[label]++;
	return counts;
}

export type Citation = {number: number; outcome?: 'passed' | 'failed' | 'hidden'};

/** The name by which a cited run is looked up. */
export const nameRun = (number: number) => `run #${number}`;

const number = String.raw`(?:#|no\.? ?)?\d{1,6}(?![\d%])`;
const numbers = `(?<numbers>${number}(?: ?(?:,|&|and|, and|[-–+/]) ?(?:run )?${number}){0,20})`;
const outcome = String.raw`(?<outcome>pass(?:ed|es|ing)?|ok|green|succe(?:ss|eded)|fail(?:ed|s|ing|ure)?|(?:exit status )?hidden|no outcome)\b`;
const between = String.raw`[\s:,=*_\x60"'(—–→>-]{1,8}(?:(?:both|all|outcome:?) )?`;

const spellings = [
	// "run 12: passed", "Run #12 (failed)", "runs 3 and 4 — both passed".
	String.raw`\bruns?[ :*]{0,3}${numbers}${between}${outcome}`,
	// "(passed, run 12)".
	String.raw`(?<=[([])${outcome}(?:[,:;]| in) run ${numbers}(?=[)\]])`,
	// "(#12: passed)", and the same after a word for "run" in another script.
	String.raw`(?<=[([])(?:#|[a-z]*[^\x00-\x7f]{1,12}[a-z]* ?)${numbers}: ?${outcome}`,
	// With no outcome: "(run 12)", "see run 12." and "run #12".
	String.raw`(?:(?<=[([|;,:] ?|\b(?:see|in|by|per|from) )|(?=run #))runs? ?${numbers}(?= ?(?:[)\]|;,:.]|$))`,
].map(source => new RegExp(source, 'gi'));

function readOutcome(word?: string): Citation['outcome'] {
	if (word === undefined) return undefined;
	if (/^fail/i.test(word)) return 'failed';
	return /hidden|no outcome/i.test(word) ? 'hidden' : 'passed';
}

function readNumbers(list: string): number[] {
	return [...list.matchAll(/(\d+)(?: ?[-–] ?#?(\d+))?/g)].flatMap(([, from, to = from]) => {
		const length = Math.min(Math.max(Number(to) - Number(from) + 1, 1), 200);
		return Array.from({length}, (_, index) => Number(from) + index);
	});
}

/** The citations in a claim, and its words without them. */
export function takeCitations(text: string): {citations: Citation[]; rest: string} {
	const citations: Citation[] = [];
	// This makes the wide brackets, colons and digits of East Asian text plain.
	let rest = text.normalize('NFKC');
	for (const spelling of spellings) {
		for (const {groups = {}} of rest.matchAll(spelling))
			for (const each of readNumbers(groups.numbers ?? ''))
				citations.push({number: each, outcome: readOutcome(groups.outcome)});
		rest = rest.replace(spelling, ' ');
	}
	return {citations, rest};
}
