import type {Origin, Piece} from '../../features/recall/follow.js';
import type {Passage} from '../../features/recall/source.js';
import {findTop, measurePage, type Page} from '../state/read-layout.js';
import {findKey, loadBlocks} from '../state/read-load.js';
import {findReader, replaceReader} from '../state/read-mode.js';
import {findHit, showHit} from '../state/read-search.js';
import {cutPassage, keyOf, partsToBlocks} from '../state/read-turns.js';
import {type ConversationSource, lineBlock, type Reader} from '../state/reader.js';
import type {ScreenState} from '../state/state.js';
import {ConversationStore} from './conversation-store.js';
import type {Task} from './reading-task.js';

/** In milliseconds. */
const progressInterval = 250;

/** Takes the pieces of a conversation, and shows them in the reader. */
export class Pieces {
	private origin: Origin | undefined;
	private store: ConversationStore | undefined;
	/** The key of the match that the reader was opened for, once it has been read. */
	private matchKey: string | undefined;
	private isMatchShown = false;
	private hasNews = true;
	private progressShownAt = performance.now();

	constructor(
		private readonly task: Task,
		private readonly source: ConversationSource,
	) {}

	take(piece: Piece): void {
		if (piece.type === 'opened') {
			this.origin = piece.origin;
			this.store = new ConversationStore(piece.origin);
		} else if (piece.type === 'excerpt') this.showExcerpt(piece.passages, piece.isNumbered);
		else if (piece.type === 'passages') this.add(piece);
		else if (this.hasNews) this.showAll();
	}

	/** For when the reader has been left. */
	close(): void {
		this.store?.close();
		this.store = undefined;
	}

	private change(makeReader: (reader: Reader, state: ScreenState) => Reader): void {
		const state = this.task.getState();
		const reader = findReader(state);
		if (reader) this.task.update(replaceReader(state, makeReader(reader, state)));
	}

	private lookForMatch(passages: Passage[]): void {
		const {match} = this.source;
		const matched = passages.find(({at, turn}) => at === match?.at && turn === match.turn);
		const [part] = matched ? cutPassage(matched) : [];
		if (part) this.matchKey ??= keyOf(part);
	}

	/** Goes to the first hit in the match, or in the page if the match is not there. */
	private showMatch(reader: Reader, page: Page): Reader {
		if (!this.source.match || !reader.search) return reader;
		const block = this.matchKey === undefined ? undefined : findKey(page.blocks, this.matchKey);
		this.isMatchShown = block !== undefined;
		const hit = findHit(page.blocks, reader.search.terms, {block: block ?? 0, line: 0, start: -1}, 1);
		const shown = showHit(reader, page, hit);
		// The end of one turn is not the end of the conversation, so the reader must not follow from there.
		return hit && shown.top === 'end' ? {...shown, top: findTop(page, 'end')} : shown;
	}

	private showExcerpt(passages: Passage[], isNumbered: boolean): void {
		const {origin} = this;
		const blocks = origin ? partsToBlocks(passages.flatMap(cutPassage), {origin, isNumbered}) : [];
		this.lookForMatch(passages);
		this.change((reader, state) => {
			const page = {...measurePage(reader, state), blocks};
			return this.showMatch(loadBlocks(reader, page, {percent: 0}), page);
		});
	}

	private add({start, passages, percent}: Extract<Piece, {type: 'passages'}>): void {
		this.store?.add(start, passages);
		this.lookForMatch(passages);
		this.hasNews = true;
		const isDue = performance.now() - this.progressShownAt >= progressInterval;
		if (!isDue || !findReader(this.task.getState())?.loading) return;
		this.progressShownAt = performance.now();
		this.change(reader => ({...reader, loading: {percent}}));
	}

	private showAll(): void {
		this.hasNews = false;
		const said = this.store?.list();
		const blocks = said?.length ? said : [lineBlock('Nothing has been said yet.')];
		this.change((reader, state) => {
			const page = {...measurePage(reader, state), blocks};
			const loaded = loadBlocks(reader, page);
			// The excerpt of a very long turn may have ended before the match.
			const isMatchDue = reader.loading && !reader.pending && this.matchKey !== undefined && !this.isMatchShown;
			return isMatchDue ? this.showMatch(loaded, page) : loaded;
		});
	}
}
