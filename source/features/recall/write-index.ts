import {closeSync, openSync, renameSync, type Stats, writeFileSync} from 'node:fs';
import {isRestored} from '../../documents/conversation/entries.js';
import {remove} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {
	type Contents,
	checksum,
	footerLength,
	hasOnlyGrown,
	type Index,
	type IndexedBlock,
	indexVersion,
	type Part,
	readBytes,
	readPart,
	readTable,
	type Stamp,
	takeStamp,
} from './index-file.js';
import {foldTogether, makeFilter} from './matching.js';
import type {Pace} from './pace.js';
import {readBlocks} from './read-source.js';
import {type Block, type Source, searchableText} from './source.js';

const copyStep = 256 * 1024;

class IndexWriter {
	private length = 0;
	private readonly blocks: IndexedBlock[] = [];
	private readonly filters: Buffer[] = [];
	private readonly filterEnds: number[] = [];

	constructor(private readonly file: number) {}

	private addPart(bytes: Buffer): Part {
		const start = this.length;
		writeFileSync(this.file, bytes);
		this.length += bytes.length;
		return [start, bytes.length, checksum(bytes)];
	}

	/** Takes over an earlier index up to its last bookmark, and returns that bookmark. */
	continueFrom(earlier: Index) {
		const {filters, filterEnds, file} = earlier;
		const blocks = readTable(earlier);
		const last = blocks.findLast(({bookmark}) => bookmark);
		if (!last) return undefined;
		this.blocks.push(...blocks.slice(0, blocks.indexOf(last)));
		this.filterEnds.push(...filterEnds.slice(0, this.blocks.length));
		this.filters.push(Buffer.from(readPart(file, filters).subarray(0, this.filterEnds.at(-1) ?? 0)));
		this.length = last.folded[0];
		for (let start = 0; start < this.length; start += copyStep)
			writeFileSync(this.file, readBytes(file, start, Math.min(copyStep, this.length - start)));
		return last.bookmark;
	}

	addBlock({passages, bookmark}: Block): void {
		const folded = foldTogether(passages.map(searchableText));
		const filter = makeFilter(folded);
		this.filterEnds.push((this.filterEnds.at(-1) ?? 0) + filter.length);
		this.filters.push(filter);
		this.blocks.push({
			newest: passages.reduce((newest, {at}) => Math.max(newest, at), 0),
			bookmark,

			folded: this.addPart(folded),
			passages: this.addPart(Buffer.from(JSON.stringify(passages))),
		});
	}

	finish(source: Stamp): Contents {
		const table = this.addPart(Buffer.from(JSON.stringify(this.blocks)));
		const filters = this.addPart(Buffer.concat(this.filters));
		const contents = {version: indexVersion, source, table, filters, filterEnds: this.filterEnds};
		const [, length, sum] = this.addPart(Buffer.from(JSON.stringify(contents)));
		const footer = Buffer.alloc(footerLength);
		footer.writeUInt32LE(length, 0);
		footer.writeInt32LE(sum, 4);
		this.addPart(footer);
		return contents;
	}
}

type Update = {stat: Stats; earlier?: Index; onProgress: (bytes: number) => void; pace?: Pace};

/** Writes by rename, so two processes need no lock: each makes a whole index, and searches the one that it made. */
export async function writeIndex(source: Source, {stat, earlier, onProgress, pace}: Update): Promise<Index> {
	const stamp = takeStamp(source.path, stat);
	const temporary = `${source.indexPath}.${newId()}.tmp`;
	const file = openSync(temporary, 'wx+', 0o600);
	try {
		const writer = new IndexWriter(file);
		const canContinue = earlier && hasOnlyGrown(earlier.source, source.path, stat);
		const from = canContinue ? writer.continueFrom(earlier) : undefined;
		for await (const block of readBlocks(source, {from, pace, accepts: passage => !isRestored(passage)})) {
			writer.addBlock(block);
			onProgress(block.progress);
		}
		const contents = writer.finish(stamp);
		renameSync(temporary, source.indexPath);
		return {...contents, file};
	} catch (error) {
		closeSync(file);
		remove(temporary);
		throw error;
	}
}
