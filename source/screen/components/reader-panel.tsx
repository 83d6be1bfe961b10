import {Box, Text} from 'ink';
import {truncate} from '../../text/width.js';
import {type Blocks, type Position, walkBlocks} from '../reader/blocks.js';
import {
	comparePositions,
	findCursor,
	listRows,
	listVisible,
	measurePage,
	outlineWidth,
	type Page,
	renderBlock,
} from '../reader/layout.js';
import {findReadSession} from '../reader/reader.js';
import {findRanges, highlight} from '../reader/search.js';
import type {Field} from '../state/field.js';
import type {Reader, ScreenState} from '../state/state.js';
import {FieldValue} from './field-line.js';
import {Lines, Panel} from './panel.js';
import type {Span} from './theme.js';

function drawRow({search}: Reader, page: Page, position: Position): Span[] {
	const block = page.blocks.at(position.block);
	const row = listRows(page, position)[position.row];
	if (!block || !row) return [];
	const ranges = search && block.text ? findRanges(renderBlock(block)[position.line] ?? '', search.terms) : [];
	const hit = search?.hit;
	const current = hit?.block === position.block && hit.line === position.line ? hit.start : undefined;
	return [{text: (block.gutter ?? '') + ' '.repeat(row.indent) + highlight(row, ranges, current)}];
}

/** The column before a diff's rows: the cursor, and the range that leads to it. */
function drawMargin({review}: Reader, cursor: Position, position: Position): Span[] {
	if (!review) return [];
	const line = {...position, row: 0};
	const isInRange = comparePositions(line, cursor) * comparePositions(line, review.anchor ?? cursor) <= 0;
	return [
		{text: comparePositions(position, cursor) === 0 ? '❯' : isInRange && review.anchor ? '*' : ' ', tone: 'strong'},
	];
}

function findLastLabel(blocks: Blocks): string | undefined {
	for (const {block} of walkBlocks(blocks, blocks.length - 1, -1)) if (block.label) return block.label;
	return undefined;
}

function describeTurn(reader: Reader, visible: Position[], state: ScreenState): string {
	const {blocks, top} = reader;
	const last = findLastLabel(blocks);
	const own = top === 'end' ? last : blocks.at(visible[0]?.block ?? 0)?.label;
	const status = findReadSession(state)?.status;
	const follows = top === 'end' && status !== undefined && status !== 'ended';
	const turn = own && last && `${own} of ${last.replace(/\D/g, '')}`;
	return [turn, follows && 'following'].filter(Boolean).join(' · ');
}

function describePosition(reader: Reader, visible: Position[], state: ScreenState): string {
	const {blocks, loading, source, outline} = reader;
	if (loading) return loading.percent > 0 ? `reading ${loading.percent}%` : 'reading…';
	if (source?.kind === 'conversation') return describeTurn(reader, visible, state);
	const first = visible[0]?.block ?? 0;
	if (outline) return blocks.at(findCursor(reader, visible).block)?.label ?? '';
	const end = (visible.at(-1)?.block ?? 0) + 1;
	return first > 0 || end < blocks.length ? `${end}/${blocks.length}` : '';
}

function Prompt({field, reader, width}: {field: Field; reader: Reader; width: number}) {
	const isSearch = field.name === 'text';
	const isMissing = isSearch && reader.search && !reader.search.hit;
	const outcome = reader.loading ? '  still reading' : '  no match';
	return (
		<Text wrap="truncate">
			{field.label} <FieldValue field={field} focused width={Math.max(4, width - (isSearch ? 23 : 9))} />
			{isMissing && <Text dimColor>{outcome}</Text>}
		</Text>
	);
}

/** A diff's files, with the one under the cursor marked. */
function Outline({entries, current, ...box}: {entries: string[]; current?: number; width: number; height: number}) {
	const centred = (current ?? 0) - Math.floor(box.height / 2);
	const top = Math.max(0, Math.min(centred, entries.length - box.height));
	const lines = entries
		.slice(top, top + box.height)
		.map((text, index): Span[] => [{text: top + index === current ? '❯ ' : '  ', tone: 'strong'}, {text}]);
	return (
		<Panel title="Files" padded={false} {...box}>
			<Lines lines={lines} />
		</Panel>
	);
}

type Props = {state: ScreenState; reader: Reader; field?: Field; width: number; height: number};

export function ReaderPanel({state, reader, field, width, height}: Props) {
	const page = {...measurePage(reader, state), height: field ? height - 1 : height};
	const visible = listVisible(page, reader.top);
	const cursor = findCursor(reader, visible);
	const lines = visible.map(position => [...drawMargin(reader, cursor, position), ...drawRow(reader, page, position)]);
	while (field && lines.length < page.height) lines.push([]);
	const side = outlineWidth(reader, width);
	const note = truncate(describePosition(reader, visible, state), Math.floor(page.width / 2));
	const current = reader.blocks.at(cursor.block)?.entry;
	return (
		<Box>
			{side > 0 && <Outline entries={reader.outline ?? []} current={current} width={side} height={height} />}
			<Panel title={reader.title} note={note} width={width - side} height={height}>
				<Lines lines={lines} />
				{field && <Prompt field={field} reader={reader} width={page.width} />}
			</Panel>
		</Box>
	);
}
