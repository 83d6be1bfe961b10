// Puts newly loaded blocks into a reader, and keeps the user's place.
import type {Page} from './read-layout.js';
import {showNearestHit} from './read-search.js';
import {type Blocks, firstPlace, type Reader, walkBlocks} from './reader.js';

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
	return next === undefined ? 'end' : {...firstPlace, block: next};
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
	return reader.pending === 'start' ? {...loaded, top: firstPlace, pending: undefined} : showNearestHit(loaded, page);
}
