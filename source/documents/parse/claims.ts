import {type Block, codeSpans} from './outline.js';

export const labels = ['Verified', 'Reported', 'Inferred', 'Unknown'] as const;
export type Label = (typeof labels)[number];

export type Claim = {
	label: Label;
	text: string;
	/** Its first and last line, counted from 0. */
	start: number;
	last: number;
	/** It has its label from the heading above it. */
	byHeading: boolean;
	spans: string[];
};

const word = `(${labels.join('|')})`;

/** A label opens the line, ends it, fills a cell, stands before a colon, or is set off by brackets or emphasis. */
const labelPlaces = [
	new RegExp(
		String.raw`^(?:[^\p{L}\n]|\[x\]){0,16}${word}(?=[*_\])]|\s*[:—–|(]|\s+-\s|\s+(?:by|with|via|that)\b|\s+§)`,
		'diu',
	),
	new RegExp(String.raw`(?:[[(|]\s?|\*\*|__)${word}(?=:?\u200b*\s?(?:[\])|]|\*\*|__)|:)`, 'di'),
	new RegExp(String.raw`(?:[.;,:—–]|\s-)\s+${word}(?=:|[.\s\u200b]*$)`, 'di'),
];

/** The label of a line, and where it stands. Code and Forkline's remarks are masked, since a word in them is no label. */
export function findLabel(line: string): {label: Label; start: number; end: number} | undefined {
	if (!/verified|reported|inferred|unknown/i.test(line)) return undefined;
	const masked = line
		.replace(/(`+)[^`]*\1/g, code => '§'.repeat(code.length))
		.replace(/ \[Forkline: [^\]]*\]/g, remark => '\u200b'.repeat(remark.length));
	for (const place of labelPlaces) {
		const [start, end] = place.exec(masked)?.indices?.[1] ?? [];
		const found = line.slice(start, end);
		// UNKNOWN in capitals is the status of a gap.
		const label = found === 'UNKNOWN' ? undefined : labels.find(each => each.toLowerCase() === found.toLowerCase());
		if (label && start !== undefined && end !== undefined) return {label, start, end};
	}
	return undefined;
}

function claimsOfBlock(block: Block): Omit<Claim, 'spans'>[] {
	const claims: Omit<Claim, 'spans'>[] = [];
	const lines = block.text.split('\n');
	for (const [index, line] of lines.entries()) {
		const label = findLabel(line)?.label;
		const open = claims.at(-1);
		// Lines above the first label belong to its claim, since a label may also end one.
		if (label)
			claims.push({
				label,
				text: open ? line : lines.slice(0, index + 1).join(' '),
				start: block.start + index,
				last: block.start + index,
				byHeading: false,
			});
		else if (open) Object.assign(open, {text: `${open.text} ${line}`, last: block.start + index});
	}
	const label = labels.find(each => new RegExp(`^${each}( facts| checks| claims)?$`, 'i').test(block.part));
	if (claims.length > 0 || !label) return claims;
	return [{label, text: lines.join(' '), start: block.start, last: block.start + lines.length - 1, byHeading: true}];
}

export function findClaims(outline: readonly Block[]): Claim[] {
	return outline
		.filter(({kind, own}) => (kind === 'text' || kind === 'row') && !own)
		.flatMap(claimsOfBlock)
		.map(claim => ({...claim, spans: codeSpans(claim.text)}));
}

export function countLabels(claims: readonly {label: Label}[]): Record<Label, number> {
	const counts = {Verified: 0, Reported: 0, Inferred: 0, Unknown: 0};
	for (const {label} of claims) counts[label]++;
	return counts;
}

/** What a claim says of its command's outcome. One that speaks of both, such as "the failing test passes", says it passed. */
export function claimedOutcome(text: string): 'passed' | 'failed' {
	const prose = text
		.replace(/`[^`]*`|\[Forkline: [^\]]*\]/g, ' ')
		.toLowerCase()
		.replace(/\b(no|0|zero|without|not|never|n't)( \w+){0,2} (fail\w*|errors?|broken)\b/g, 'passes');
	if (
		/\b[1-9]\d* (\w+ )?(failed|failing|fails?|failures?)\b(?!.*\bnow\b)|\bexit(s|ed)?( with)?( code| status)? [1-9]|(\bnot|n't|no longer) (pass|succeed|build|compile)/.test(
			prose,
		)
	) {
		return 'failed';
	}
	if (/\b(pass\w*|succe\w+|green|clean|ok|works|fixed)\b/.test(prose)) return 'passed';
	return /\b(fail\w*|errors?|broken|red|crash\w*|no match\w*|finds nothing)\b/.test(prose) ? 'failed' : 'passed';
}
