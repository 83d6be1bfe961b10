// Finds the passages of one file that hold some words: through its index, or else by reading it.

import {closeSync} from 'node:fs';
import {dirname} from 'node:path';
import {attempt, makeFolder, remove} from '../../system/files.js';
import {findHolders, foldTogether} from './fold.js';
import {mayHold} from './index/filter.js';
import {type Index, openIndex, readPart, readPassages, readTable} from './index/format.js';
import {indexFolder} from './index/places.js';
import {isUnchanged} from './index/stamp.js';
import type {Pace} from './pace.js';
import {type Passage, searchableText} from './source.js';
import type {Target} from './targets.js';

export type Scan = {
	words: readonly Buffer[];
	grams: readonly number[];
	/** Passages older than this are of no more use. */
	oldestWanted: () => number;
	/** Takes a block's passages that hold the words, in order. A scan that fails and starts again repeats blocks. */
	take: (passages: Passage[], block: number) => void;
	onProgress: (bytes: number) => void;
	pace?: Pace;
};

/** The numbers of the blocks that may hold the words. */
function listCandidates({file, filters, filterEnds}: Index, grams: readonly number[]): number[] {
	const bytes = readPart(file, filters);
	const candidates: number[] = [];
	for (let number = 0; number < filterEnds.length; number++) {
		const start = filterEnds[number - 1] ?? 0;
		if (mayHold(bytes, start, (filterEnds[number] ?? 0) - start, grams)) candidates.push(number);
	}
	return candidates;
}

async function scanIndex(index: Index, scan: Scan): Promise<void> {
	const {file} = index;
	const {words, oldestWanted, take, pace} = scan;
	const candidates = listCandidates(index, scan.grams);
	const blocks = candidates.length > 0 ? readTable(index) : [];
	for (const number of candidates.reverse()) {
		if (pace?.isDue) await pace.rest();
		const block = blocks[number];
		if (!block || block.newest < oldestWanted()) continue;
		const places = findHolders(readPart(file, block.folded), words);
		if (places.length === 0) continue;
		const passages = readPassages(file, block);
		take(
			places.flatMap(place => passages[place] ?? []),
			number,
		);
	}
}

async function openFreshIndex({project, source, stat}: Target, {onProgress, pace}: Scan): Promise<Index> {
	const earlier = openIndex(source.indexPath);
	if (earlier && isUnchanged(earlier.source, source.path, stat)) return earlier;
	try {
		if (dirname(source.indexPath) === indexFolder(project)) makeFolder(indexFolder(project));
		return await (await import('./index/write.js')).writeIndex(source, {stat, earlier, onProgress, pace});
	} finally {
		if (earlier) closeSync(earlier.file);
	}
}

async function scanFreshIndex(target: Target, scan: Scan): Promise<void> {
	const index = await openFreshIndex(target, scan);
	try {
		await scanIndex(index, scan);
	} finally {
		closeSync(index.file);
	}
}

/** Updates the index first. One that is damaged or cannot be continued is built anew. It throws if that fails too. */
export async function scanByIndex(target: Target, scan: Scan): Promise<void> {
	try {
		await scanFreshIndex(target, scan);
	} catch {
		scan.pace?.throwIfCancelled();
		attempt(() => remove(target.source.indexPath));
		await scanFreshIndex(target, scan);
	}
}

export async function scanSource({source}: Target, {words, take, onProgress, pace}: Scan): Promise<void> {
	const {readBlocks} = await import('./read-source.js');
	let number = 0;
	for await (const {passages, progress} of readBlocks(source, {pace})) {
		const places = findHolders(foldTogether(passages.map(searchableText)), words);
		take(
			places.flatMap(place => passages[place] ?? []),
			number++,
		);
		onProgress(progress);
	}
}
