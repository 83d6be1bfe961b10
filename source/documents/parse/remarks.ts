// Forkline's remarks beside claims, such as "[Forkline: passed at …]".
import {findCodeRanges, type Range} from './markdown.js';

const opening = ' [Forkline: ';

/** The remarks in a paragraph. One that starts inside code, or is not closed on its line, is the writer's text. */
export function findRemarks(text: string): Range[] {
	if (!text.includes(opening)) return [];
	const codeAhead = findCodeRanges(text).toReversed();
	const remarks: Range[] = [];
	let start: number | undefined;
	for (const {0: sign, index} of text.matchAll(/ \[Forkline: |[\]\n]/g)) {
		if (sign === opening) {
			while ((codeAhead.at(-1)?.end ?? Infinity) <= index) codeAhead.pop();
			const isInCode = (codeAhead.at(-1)?.start ?? Infinity) <= index;
			if (!isInCode) start ??= index;
			continue;
		}
		if (sign === ']' && start !== undefined) remarks.push({start, end: index + 1});
		start = undefined;
	}
	return remarks;
}

export function cutOut(text: string, ranges: readonly Range[]): string {
	const kept = ranges.map(({start}, index) => text.slice(ranges[index - 1]?.end ?? 0, start));
	return kept.join('') + text.slice(ranges.at(-1)?.end ?? 0);
}

/** A paragraph as its writer gave it. */
export const withoutAnyRemark = (text: string) => cutOut(text, findRemarks(text));

/** A downgrade's reason stays, since its claim stays Reported. */
export const findRemarksOnChecks = (text: string) =>
	findRemarks(text).filter(({start}) => !text.startsWith('downgraded', start + opening.length));
