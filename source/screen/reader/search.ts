// Finds text in a reader, in any script and case.

import {stripVTControlCharacters} from 'node:util';
import chalk from 'chalk';
import {foldText} from '../../text/case-fold.js';
import {graphemes} from '../../text/width.js';
import type {Reader} from '../state/state.js';
import {type Block, type Blocks, type Hit, walkBlocks} from './blocks.js';
import {findTop, listRows, listVisible, move, type Page, renderBlock, settleTop} from './layout.js';

type Range = {start: number; end: number};

/** For each unit of the folded text, the character of the text itself that it came from. */
function foldWithOrigins(text: string): {folded: string; origins: Range[]} {
	const origins: Range[] = [];
	let folded = '';
	let start = 0;
	for (const character of graphemes(text)) {
		const range = {start, end: start + character.length};
		folded += foldText(character);
		while (origins.length < folded.length) origins.push(range);
		start = range.end;
	}
	return {folded, origins};
}

/** Where a line's unstyled text holds any of the folded terms, in order and with no overlap. */
export function findRanges(line: string, terms: readonly string[]): Range[] {
	const text = stripVTControlCharacters(line);
	const whole = foldText(text);
	const present = terms.filter(term => term !== '' && whole.includes(term));
	if (present.length === 0) return [];
	const {folded, origins} = foldWithOrigins(text);
	const found: Range[] = [];
	for (const term of present) {
		for (let at = folded.indexOf(term); at >= 0; at = folded.indexOf(term, at + term.length))
			found.push({start: origins[at]?.start ?? 0, end: origins[at + term.length - 1]?.end ?? 0});
	}
	const ranges: Range[] = [];
	for (const range of found.sort((one, other) => one.start - other.start)) {
		const last = ranges.at(-1);
		if (last && range.start < last.end) last.end = Math.max(last.end, range.end);
		else ranges.push(range);
	}
	return ranges;
}

/** Folded, and without the spaces and signs that rendering Markdown adds or takes away. */
const squeeze = (text: string) => foldText(text).replace(/[\s*_`\\~[\]]+/g, '');

const squeezed = new WeakMap<Block, string>();

/** Whoever loads many blocks calls this for each, so that the first search need not. */
export function prepareForSearch(block: Block): string {
	const text = squeezed.get(block) ?? squeeze(block.text);
	squeezed.set(block, text);
	return text;
}

/** From a block on, round the end, and back to that block. */
function* walkRound(blocks: Blocks, first: number, direction: 1 | -1, needles: string[]) {
	yield* walkBlocks(blocks, first, direction, {needles});
	for (const found of walkBlocks(blocks, direction > 0 ? 0 : blocks.length - 1, direction, {needles})) {
		if (direction * (found.index - first) > 0) return;
		yield found;
	}
}

function* listHits(blocks: Blocks, terms: string[], first: number, direction: 1 | -1): Generator<Hit> {
	const needles = terms.map(squeeze);
	for (const {index, block} of walkRound(blocks, first, direction, needles)) {
		if (!block.text || !needles.some(needle => prepareForSearch(block).includes(needle))) continue;
		const lines = [...renderBlock(block).entries()];
		for (const [line, text] of direction > 0 ? lines : lines.reverse()) {
			const hits = findRanges(text, terms).map(({start}) => ({block: index, line, start}));
			yield* direction > 0 ? hits : hits.reverse();
		}
	}
}

export const compareHits = (one: Hit, other: Hit) =>
	one.block - other.block || one.line - other.line || one.start - other.start;

/** The nearest hit past `from`, going round the end if need be. */
export function findHit(blocks: Blocks, terms: string[], from: Hit, direction: 1 | -1): Hit | undefined {
	let passedOver: Hit | undefined;
	for (const hit of listHits(blocks, terms, from.block, direction)) {
		if (hit.block !== from.block || direction * compareHits(hit, from) > 0) return hit;
		passedOver ??= hit;
	}
	return passedOver;
}

/** Makes a hit the current one, and scrolls only if it is out of sight. */
export function showHit(reader: Reader, page: Page, hit: Hit | undefined): Reader {
	const search = reader.search && {...reader.search, hit};
	if (!hit) return {...reader, search};
	const row = listRows(page, hit).findLastIndex(({start}) => start <= hit.start);
	const position = {block: hit.block, line: hit.line, row: Math.max(0, row)};
	// The prompt covers the last row.
	const clear = listVisible(page, reader.top).slice(0, page.height - 1);
	const isInSight = clear.some(
		each => each.block === position.block && each.line === position.line && each.row === position.row,
	);
	const review = reader.review && {...reader.review, cursor: {...position, row: 0}};
	if (isInSight) return {...reader, search, review};
	return {...reader, search, review, top: settleTop(page, move(page, position, -Math.floor(page.height / 3)))};
}

/** Where a search starts when no hit is in sight: before the first row, or after the last if it goes up. */
export function findEdge(page: Page, top: Reader['top'], direction: 1 | -1): Hit {
	const first = findTop(page, top);
	if (direction > 0) return {...first, start: (listRows(page, first)[first.row]?.start ?? 0) - 1};
	const last = listVisible(page, top).at(-1) ?? first;
	return {...last, start: listRows(page, last)[last.row + 1]?.start ?? Number.MAX_SAFE_INTEGER};
}

/** Goes to the nearest hit. A conversation is searched from the newest back, and anything else downwards. */
export function showNearestHit(reader: Reader, page: Page): Reader {
	const direction = reader.source?.kind === 'conversation' ? -1 : 1;
	const hit = findHit(reader.blocks, reader.search?.terms ?? [], findEdge(page, reader.top, direction), direction);
	const waitsForMore = !hit && reader.loading && reader.search;
	return {...showHit(reader, page, hit), pending: waitsForMore ? 'hit' : undefined};
}

const styleCode = /(\u001b\[[\d;]*m)/;
const reset = '\u001b[0m';

function paintHit(text: string, isCurrent: boolean): string {
	if (!isCurrent) return chalk.inverse(text);
	return process.env.NO_COLOR ? chalk.inverse.bold.underline(text) : chalk.black.bgYellow(text);
}

/**
 * Marks the ranges in a styled row, which starts at `start` in its line's unstyled text.
 * The range that starts at `current` stands out from the others.
 */
export function highlight(row: {text: string; start: number}, ranges: readonly Range[], current?: number): string {
	if (ranges.length === 0) return row.text;
	let painted = '';
	let styles = '';
	let offset = row.start;
	// The pieces alternate: text, style code, text.
	for (const [index, piece] of row.text.split(styleCode).entries()) {
		if (index % 2 === 1) {
			styles += piece;
			painted += piece;
			continue;
		}
		let copied = 0;
		for (const {start, end} of ranges) {
			const from = Math.max(copied, start - offset);
			const to = Math.min(piece.length, end - offset);
			if (from >= to) continue;
			painted += piece.slice(copied, from) + reset + paintHit(piece.slice(from, to), start === current) + styles;
			copied = to;
		}
		painted += piece.slice(copied);
		offset += piece.length;
	}
	return painted;
}
