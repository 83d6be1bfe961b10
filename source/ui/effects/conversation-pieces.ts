import type {Origin, Piece} from '../../features/recall/follow.js';
import type {Passage} from '../../features/recall/source.js';
import {findTop, measurePage} from '../state/read-layout.js';
import {loadBlocks} from '../state/read-load.js';
import {findReader, replaceReader} from '../state/read-mode.js';
import {findHit, prepareForSearch, showHit} from '../state/read-search.js';
import {originBlocks, passageBlocks} from '../state/read-turns.js';
import {type Block, type ConversationSource, lineBlock, type Reader} from '../state/reader.js';
import type {ScreenState} from '../state/state.js';
import type {Task} from './reading-task.js';

/** In milliseconds. */
const progressInterval = 250;

/** Takes the pieces of a conversation, and shows them in the reader. */
export class Pieces {
	private origin: Origin | undefined;
	private readonly passages: Passage[] = [];
	/** The blocks of each passage. */
	private readonly blocks: Block[][] = [];
	private hasNews = true;
	private progressShownAt = performance.now();

	constructor(
		private readonly task: Task,
		private readonly source: ConversationSource,
	) {}

	take(piece: Piece): void {
		if (piece.type === 'opened') this.origin = piece.origin;
		else if (piece.type === 'excerpt') this.showExcerpt(piece.passages, piece.isNumbered);
		else if (piece.type === 'passages') this.add(piece);
		else if (this.hasNews) this.showAll();
	}

	private change(makeReader: (reader: Reader, state: ScreenState) => Reader): void {
		const state = this.task.getState();
		const reader = findReader(state);
		if (reader) this.task.update(replaceReader(state, makeReader(reader, state)));
	}

	private makeBlocks(passage: Passage, before: Passage | undefined, isNumbered: boolean): Block[] {
		return this.origin ? passageBlocks(passage, {origin: this.origin, isNumbered, before}) : [];
	}

	private showExcerpt(passages: Passage[], isNumbered: boolean): void {
		const byPassage = passages.map((passage, index) => this.makeBlocks(passage, passages[index - 1], isNumbered));
		const blocks = byPassage.flat();
		const matched = passages.findIndex(({at}) => at === this.source.match?.at);
		const from = {block: byPassage.slice(0, Math.max(0, matched)).flat().length, line: 0, start: -1};
		this.change((reader, state) => {
			const page = {...measurePage(reader, state), blocks};
			const loaded = loadBlocks(reader, page, {percent: 0});
			if (!this.source.match || !reader.search) return loaded;
			const hit = findHit(blocks, reader.search.terms, from, 1);
			const shown = showHit(loaded, page, hit);
			if (!hit || shown.top !== 'end') return shown;
			// The end of one turn is not the end of the conversation, so the reader must not follow from there.
			return {...shown, top: findTop(page, 'end')};
		});
	}

	private add({start, passages, percent}: Extract<Piece, {type: 'passages'}>): void {
		this.passages.length = start;
		this.blocks.length = start;
		for (const passage of passages) {
			const blocks = this.makeBlocks(passage, this.passages.at(-1), true);
			for (const block of blocks) prepareForSearch(block);
			this.blocks.push(blocks);
			this.passages.push(passage);
		}
		this.hasNews = true;
		const isDue = performance.now() - this.progressShownAt >= progressInterval;
		if (!isDue || !findReader(this.task.getState())?.loading) return;
		this.progressShownAt = performance.now();
		this.change(reader => ({...reader, loading: {percent}}));
	}

	private showAll(): void {
		this.hasNews = false;
		const said = this.origin ? [...this.blocks.flat(), ...originBlocks(this.origin)] : [];
		const blocks = said.length > 0 ? said : [lineBlock('Nothing has been said yet.')];
		this.change((reader, state) => loadBlocks(reader, {...measurePage(reader, state), blocks}));
	}
}
