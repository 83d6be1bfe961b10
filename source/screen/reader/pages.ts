// Holds a conversation for the reader. All but the start and the end of a long one lie in a scratch file, in chunks.
import {createHash} from 'node:crypto';
import type {ConversationOrigin} from '../../features/recall/follow.js';
import type {Passage} from '../../features/recall/source.js';
import {attempt} from '../../system/files.js';
import {type Extent, ScratchFile} from '../../system/scratch-file.js';
import type {Block, Blocks, Sought} from './blocks.js';
import {cutPassage, originBlocks, type Part, partsToBlocks, type Speech} from './conversation.js';
import {prepareForSearch} from './search.js';

/** In characters, where a passage counts for some more than its text. */
const sizes = {ofPassage: 300, ofChunk: 100_000, inMemory: 2_000_000};
const mostCached = 8;

type Content = {parts: Part[]; before?: Speech};

/** `words` and `keys` tell whether it may hold what is sought, for much less than making its blocks would cost. */
type Stored = {content: Extent; words: Extent; keys: Extent};

type Chunk = {
	/** The index of the first passage of the piece that it came in. */
	start: number;
	/** The index of its first block, and of the first after it. */
	first: number;
	end: number;
	/** Of this and all before it. */
	sizeSoFar: number;
	hasStop: boolean;
	last?: Speech;
	kept: {content: Content; blocks: Block[]} | {stored: Stored};
};

function groupParts(passages: Passage[]): {parts: Part[]; size: number}[] {
	const groups: {parts: Part[]; size: number}[] = [];
	for (const part of passages.flatMap(cutPassage)) {
		const size = part.text.length + sizes.ofPassage;
		const group = groups.at(-1);
		if (!group || group.size >= sizes.ofChunk) groups.push({parts: [part], size});
		else Object.assign(group, {size: group.size + size}).parts.push(part);
	}
	return groups;
}

function findChunk(chunks: Chunk[], index: number): Chunk | undefined {
	let [low, high] = [0, chunks.length];
	while (low < high) {
		const middle = (low + high) >> 1;
		if (index < (chunks[middle]?.end ?? 0)) high = middle;
		else low = middle + 1;
	}
	return chunks[low];
}

export class ConversationStore {
	private chunks: Chunk[] = [];
	private file: ScratchFile | undefined;
	/** By a digest of the content, so that a transcript that is read again takes no more room. */
	private readonly written = new Map<string, Stored>();
	private readonly cache = new Map<Stored, Block[]>();

	constructor(private readonly origin: ConversationOrigin) {}

	/** The passages take the place of all from the index `start` on. */
	add(start: number, passages: Passage[]): void {
		this.chunks.length = this.chunks.findLastIndex(chunk => chunk.start < start) + 1;
		for (const {parts, size} of groupParts(passages)) {
			const previous = this.chunks.at(-1);
			// On a disk that takes no writes, the chunk stays in memory.
			if (previous && previous.sizeSoFar > sizes.inMemory) attempt(() => this.moveToFile(previous));
			const content = {parts, before: previous?.last};
			const blocks = this.makeBlocks(content);
			for (const block of blocks) prepareForSearch(block);
			const {turn = 0, role = 'user', form, takenBack} = parts.at(-1) ?? {};
			this.chunks.push({
				start,
				first: previous?.end ?? 0,
				end: (previous?.end ?? 0) + blocks.length,
				sizeSoFar: (previous?.sizeSoFar ?? 0) + size,
				hasStop: blocks.some(({stop}) => stop),
				last: {turn, role, form, takenBack},
				kept: {content, blocks},
			});
		}
	}

	/** The conversation as it is now. What is added later does not change it. */
	list(): Blocks {
		const chunks = [...this.chunks];
		const closing = originBlocks(this.origin);
		if (chunks.every(({kept}) => 'blocks' in kept)) return [...chunks.flatMap(chunk => this.load(chunk)), ...closing];
		const end = chunks.at(-1)?.end ?? 0;
		return {
			length: end + closing.length,
			at: index => {
				const chunk = findChunk(chunks, index);
				return chunk ? this.load(chunk)[index - chunk.first] : closing[index - end];
			},
			findStretchWithout: (index, sought) => {
				const chunk = findChunk(chunks, index);
				return chunk && !this.mayHold(chunk, sought) ? chunk : undefined;
			},
		};
	}

	close(): void {
		this.file?.close();
		this.file = undefined;
	}

	private makeBlocks({parts, before}: Content): Block[] {
		return partsToBlocks(parts, {origin: this.origin, isNumbered: true, before});
	}

	private moveToFile(chunk: Chunk): void {
		if ('stored' in chunk.kept) return;
		const {content, blocks} = chunk.kept;
		const text = JSON.stringify(content);
		const digest = createHash('sha256').update(text).digest('base64');
		this.file ??= new ScratchFile();
		const stored = this.written.get(digest) ?? {
			content: this.file.add(text),
			words: this.file.add(blocks.map(prepareForSearch).join('\n')),
			keys: this.file.add(blocks.map(({key}) => key).join('\n')),
		};
		this.written.set(digest, stored);
		chunk.kept = {stored};
	}

	private load({kept}: Chunk): Block[] {
		if ('blocks' in kept) return kept.blocks;
		const {stored} = kept;
		const read = () => (this.file ? this.makeBlocks(JSON.parse(this.file.read(stored.content).toString())) : []);
		const blocks = this.cache.get(stored) ?? read();
		// A map keeps the order of its entries, so the first is the one that was used longest ago.
		this.cache.delete(stored);
		this.cache.set(stored, blocks);
		const [oldest] = this.cache.keys();
		if (oldest && this.cache.size > mostCached) this.cache.delete(oldest);
		return blocks;
	}

	private mayHold({kept, hasStop}: Chunk, sought: Sought): boolean {
		if ('stop' in sought) return hasStop;
		if ('blocks' in kept || this.cache.has(kept.stored)) return true;
		const [extent, texts] = 'key' in sought ? [kept.stored.keys, [sought.key]] : [kept.stored.words, sought.needles];
		const bytes = this.file?.read(extent);
		return texts.some(text => bytes?.includes(text));
	}
}
