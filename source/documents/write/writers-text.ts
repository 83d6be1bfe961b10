// Parts what a writer gave from what Forkline added, or from what a writer passed off as Forkline's.
import {blockTokens} from '../parse/markdown.js';
import {findMarkers, mapPartLines, pairMarkers} from '../parse/markers.js';
import {type Block, parseOutline} from '../parse/outline.js';
import {cutOut, findRemarksOnChecks} from '../parse/remarks.js';
import {closeOpenBlock} from './close-block.js';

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

export function withoutRemarks(text: string): string {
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
