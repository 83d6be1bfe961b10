// Turns a reader's blocks into rows. Only the rows near those in sight are ever made, so length costs nothing.
import {stripVTControlCharacters} from 'node:util';
import {bodyHeight, type Reader, type ScreenState} from '../state/state.js';
import {wrapStyled} from '../state/wrap.js';
import {type Block, type Blocks, firstPosition, type Position, type Stop, walkBlocks} from './blocks.js';

/** `start` is where `text` starts in its line's unstyled text. `indent` goes before it. */
export type WrappedRow = {indent: number; text: string; start: number};

/** Blocks, and the room that they are shown in. */
export type Page = {blocks: Blocks; width: number; height: number};

/** The width of the list beside a diff, where there is room for one. */
export const outlineWidth = ({outline}: Reader, columns: number) =>
	outline && columns >= 120 ? Math.min(56, Math.floor(columns / 4)) : 0;

export function measurePage(reader: Reader, state: Pick<ScreenState, 'size'>): Page {
	const {columns} = state.size;
	return {
		blocks: reader.blocks,
		width: columns - outlineWidth(reader, columns) - (reader.review ? 5 : 4),
		height: bodyHeight(state),
	};
}

const rendered = new WeakMap<Block, string[]>();

/** At least one line. They are in the Unicode form that wrapping gives, so that offsets hold in both. */
export function renderBlock(block: Block): string[] {
	const lines = rendered.get(block) ?? block.render().map(line => line.normalize());
	if (lines.length === 0) lines.push('');
	rendered.set(block, lines);
	return lines;
}

/** The rows of an indented line or a list's item hang under its first word. */
export function wrapLine(line: string, width: number): WrappedRow[] {
	const [lead = ''] = /^ *(• |\d+[.)] )?/.exec(line) ?? [];
	const indent = lead.length < width / 2 ? lead.length : 0;
	const plain = stripVTControlCharacters(line);
	let end = indent;
	return wrapStyled(line.slice(indent), width - indent).map((text, index) => {
		const own = stripVTControlCharacters(text);
		const start = Math.max(end, plain.indexOf(own, end));
		end = start + own.length;
		return index === 0 ? {indent: 0, text: line.slice(0, indent) + text, start: start - indent} : {indent, text, start};
	});
}

const wrapped = new WeakMap<Block, {width: number; rows: Map<number, WrappedRow[]>}>();

export function listRows({blocks, width}: Page, position: Pick<Position, 'block' | 'line'>): WrappedRow[] {
	const block = blocks.at(position.block);
	if (!block) return [];
	const known = wrapped.get(block);
	const fitting = known?.width === width ? known : {width, rows: new Map<number, WrappedRow[]>()};
	wrapped.set(block, fitting);
	const room = block.gutter ? width - 2 : width;
	const rows = fitting.rows.get(position.line) ?? wrapLine(renderBlock(block)[position.line] ?? '', room);
	fitting.rows.set(position.line, rows);
	return rows;
}

function countLines({blocks}: Page, index: number): number {
	const block = blocks.at(index);
	return block ? renderBlock(block).length : 0;
}

function stepDown(page: Page, position: Position): Position | undefined {
	const {block, line, row} = position;
	if (row + 1 < listRows(page, position).length) return {block, line, row: row + 1};
	if (line + 1 < countLines(page, block)) return {block, line: line + 1, row: 0};
	return block + 1 < page.blocks.length ? {block: block + 1, line: 0, row: 0} : undefined;
}

function stepUp(page: Page, {block, line, row}: Position): Position | undefined {
	if (row > 0) return {block, line, row: row - 1};
	if (line === 0 && block === 0) return undefined;
	const above = line > 0 ? {block, line: line - 1} : {block: block - 1, line: countLines(page, block - 1) - 1};
	return {...above, row: listRows(page, above).length - 1};
}

/** The position some rows down, or up for a negative number. It stops at either end. */
export function move(page: Page, from: Position, rows: number): Position {
	const step = rows < 0 ? stepUp : stepDown;
	let position = from;
	for (let left = Math.abs(rows); left > 0; left--) position = step(page, position) ?? position;
	return position;
}

export const comparePositions = (one: Position, other: Position) =>
	one.block - other.block || one.line - other.line || one.row - other.row;

const findLastTop = (page: Page) => move(page, {block: page.blocks.length, line: 0, row: 0}, -page.height);

/** A top from which the last row is in sight is the end. */
export const settleTop = (page: Page, position: Position): Reader['top'] =>
	comparePositions(position, findLastTop(page)) >= 0 ? 'end' : position;

export function findTop(page: Page, top: Reader['top']): Position {
	if (top === 'end' || settleTop(page, top) === 'end') return findLastTop(page);
	// A wider terminal gives a line fewer rows.
	return {...top, row: Math.min(top.row, listRows(page, top).length - 1)};
}

export function listVisible(page: Page, top: Reader['top']): Position[] {
	const positions: Position[] = [];
	let position = page.blocks.length > 0 ? findTop(page, top) : undefined;
	for (; position && positions.length < page.height; position = stepDown(page, position)) positions.push(position);
	return positions;
}

/** The nearest stop below a position, or above it. */
export function findStop({blocks}: Page, from: Position, stop: Stop, direction: 1 | -1): Position | undefined {
	for (const {index, block} of walkBlocks(blocks, from.block, direction, {stop})) {
		const position = {block: index, line: 0, row: 0};
		if (block.stop === stop && direction * comparePositions(position, from) > 0) return position;
	}
	return undefined;
}

/** The start of the next line, or of the one before. */
export function stepLine(page: Page, from: Position, direction: 1 | -1): Position {
	const next =
		direction > 0 ? stepDown(page, {...from, row: listRows(page, from).length - 1}) : stepUp(page, {...from, row: 0});
	return {...(next ?? from), row: 0};
}

/** A diff's cursor is always in sight: where scrolling has left it behind, it is on the first line. */
export function findCursor({review}: Reader, visible: Position[]): Position {
	const found = visible.find(({block, line}) => block === review?.cursor.block && line === review.cursor.line);
	return {...(found ?? visible[0] ?? firstPosition), row: 0};
}
