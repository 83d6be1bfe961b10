// Opens the reader, finds the open one, and puts newly loaded blocks into it without losing the user's position.

import type {HandoffView, SessionView} from '../../tracker/views.js';
import type {Reader, ScreenState, StatePatch} from '../state/state.js';
import {type Blocks, firstPosition, linesToBlocks, type Source, walkBlocks} from './blocks.js';
import type {Page} from './layout.js';
import {showNearestHit} from './search.js';

/** The lines are printable already, and may be styled. */
export const openReader = (title: string, lines: string[]): StatePatch => ({
	mode: {kind: 'reader', title, blocks: linesToBlocks(lines), top: firstPosition},
});

/** An empty reader, which its source's follower fills. */
export function startReader(title: string, source: Source): Reader {
	const opensAtEnd = source.kind === 'conversation' && !source.match;
	return {kind: 'reader', title, source, blocks: [], top: opensAtEnd ? 'end' : firstPosition, loading: {percent: 0}};
}

export function findReader({mode}: ScreenState): Reader | undefined {
	if (mode.kind === 'reader-prompt') return mode.reader;
	return mode.kind === 'reader' ? mode : undefined;
}

export const replaceReader = ({mode}: ScreenState, reader: Reader): StatePatch => ({
	mode: mode.kind === 'reader-prompt' ? {...mode, reader} : reader,
});

export function findReadSession(state: ScreenState): SessionView | undefined {
	const source = findReader(state)?.source;
	if (source?.kind !== 'conversation') return undefined;
	const isRead = ({id}: SessionView) => id === source.session;
	return state.overview.sessions.find(isRead) ?? state.projects.flatMap(({sessions}) => sessions).find(isRead);
}

export function findReadHandoff(state: ScreenState): HandoffView | undefined {
	const source = findReader(state)?.source;
	return source?.kind === 'document' ? state.overview.handoffs.find(({id}) => id === source.handoff) : undefined;
}

/** The index of the last block with this key. */
export function findKey(blocks: Blocks, key: string): number | undefined {
	for (const {index, block} of walkBlocks(blocks, blocks.length - 1, -1, {key})) if (block.key === key) return index;
	return undefined;
}

/** The index that a block has among the new ones. A block with no key keeps its index. */
function findAgain(before: Blocks, after: Blocks, index: number): number | undefined {
	const key = before.at(index)?.key;
	if (key === undefined || after.at(index)?.key === key) return index < after.length ? index : undefined;
	return findKey(after, key);
}

function keepTop({blocks}: Reader, top: Reader['top'], after: Blocks): Reader['top'] {
	if (top === 'end' || blocks.length === 0) return top;
	const same = findAgain(blocks, after, top.block);
	if (same !== undefined) return {...top, block: same};
	// An excerpt's first heading may be none in the whole.
	const next = findAgain(blocks, after, top.block + 1);
	return next === undefined ? 'end' : {...firstPosition, block: next};
}

function keepSearch({blocks, search}: Reader, after: Blocks): Reader['search'] {
	if (!search?.hit) return search;
	const block = findAgain(blocks, after, search.hit.block);
	return {...search, hit: block === undefined ? undefined : {...search.hit, block}};
}

/** With no `loading`, all is there, and a jump that waited for it is made. */
export function loadBlocks(reader: Reader, page: Page, loading?: Reader['loading']): Reader {
	const {blocks} = page;
	const top = keepTop(reader, reader.top, blocks);
	const searchedFrom = reader.searchedFrom && keepTop(reader, reader.searchedFrom, blocks);
	const loaded = {...reader, blocks, loading, top, searchedFrom, search: keepSearch(reader, blocks)};
	if (loading || !reader.pending) return loaded;
	return reader.pending === 'start'
		? {...loaded, top: firstPosition, pending: undefined}
		: showNearestHit(loaded, page);
}
