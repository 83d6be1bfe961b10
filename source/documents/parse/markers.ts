// What Forkline adds to a document: its parts between marker comments, and remarks such as "[Forkline: passed; …]".
import {findCodeRanges, type Range, type Token} from './markdown.js';

/** Earlier releases put the user's notes between `notes` markers. */
const partNames = ['record', 'words', 'notes'] as const;
export type PartName = (typeof partNames)[number];

type Marker = {name: PartName; line: number; isClosing: boolean};

/** The lines of its two markers, counted from 0. */
type OwnPart = {name: PartName; opening: number; closing: number};

const markerLine = /^<!-- (?<slash>\/?)forkline:(?<name>\w+) -->\s*$/;

/** A marker has a line to itself. In code, a quote or a list, the same characters are text. */
export function findMarkers(tokens: readonly Token[]): Marker[] {
	return tokens.flatMap(({type, level, content, map}) => {
		const found = type === 'html_block' && level === 0 ? markerLine.exec(content)?.groups : undefined;
		const name = partNames.find(each => each === found?.name);
		return name && map ? {name, line: map[0], isClosing: found?.slash === '/'} : [];
	});
}

/** A part runs from a marker to the very next one, if that closes it. So a marker that is left open takes nothing. */
export function pairMarkers(markers: readonly Marker[]): OwnPart[] {
	return markers.flatMap(({name, line, isClosing}, index) => {
		const next = markers[index + 1];
		const isPair = !isClosing && next?.isClosing && next.name === name;
		return isPair ? {name, opening: line, closing: next.line} : [];
	});
}

/** For each line of a part, its markers included, the part's name. */
export function mapPartLines(parts: readonly OwnPart[]): Map<number, PartName> {
	const names = new Map<number, PartName>();
	for (const {name, opening, closing} of parts) for (let line = opening; line <= closing; line++) names.set(line, name);
	return names;
}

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
