// The comments between which Forkline puts its own parts of a document.
import type {Token} from './markdown.js';

/** Earlier releases put the user's notes between `notes` markers. */
const partNames = ['record', 'words', 'notes'] as const;
export type PartName = (typeof partNames)[number];

export type Marker = {name: PartName; line: number; isClosing: boolean};

/** The lines of its two markers, counted from 0. */
export type OwnPart = {name: PartName; opening: number; closing: number};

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
