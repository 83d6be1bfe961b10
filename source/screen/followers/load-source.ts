import {ForklineError} from '../../errors.js';
import type {ConversationOrigin, Piece} from '../../features/recall/follow.js';
import type {Passage} from '../../features/recall/source.js';
import {hint, step} from '../../hints.js';
import {pause} from '../../system/wait.js';
import {type ConversationSource, lineBlock, type Source} from '../reader/blocks.js';
import {cutPassage, keyOf, partsToBlocks} from '../reader/conversation.js';
import {findTop, measurePage, type Page} from '../reader/layout.js';
import {ConversationStore} from '../reader/pages.js';
import {findKey, findReader, findReadHandoff, findReadSession, loadBlocks, replaceReader} from '../reader/reader.js';
import {findHit, showHit} from '../reader/search.js';
import type {Reader, ScreenState} from '../state/state.js';
import type {LoadTask} from './follower.js';

/** In milliseconds. */
const progressInterval = 250;

/** Takes the pieces of a conversation, and shows them in the reader. */
export class ConversationLoader {
	private origin: ConversationOrigin | undefined;
	private store: ConversationStore | undefined;
	/** The key of the match that the reader was opened for, once it has been read. */
	private matchKey: string | undefined;
	private isMatchShown = false;
	private hasNews = true;
	private progressShownAt = performance.now();

	constructor(
		private readonly task: LoadTask,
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

/** The fewest milliseconds between two looks at a conversation. */
const shortestRest = 400;

const isUnseenInSight = (state: ScreenState) => findReadSession(state)?.unread && findReader(state)?.top === 'end';

/** This text changes whenever the conversation may have grown, or an unread turn has come into sight. */
function describeSession(state: ScreenState): string {
	const session = findReadSession(state);
	return [session?.status, session?.changedAt, isUnseenInSight(state)].join();
}

/** Loads a conversation into the reader, and keeps it up to date. It polls only while the session works. */
async function loadConversation(task: LoadTask, source: ConversationSource): Promise<void> {
	const api = task.findApi(task.getState());
	const {session} = source;
	const pieces = new ConversationLoader(task, source);
	task.signal.addEventListener('abort', () => pieces.close());
	// Reading works on a disk that cannot record it.
	const markSeen = () => api.call('seen', {session, keepsQuestion: true}).catch(() => null);

	let seen = describeSession(task.getState());
	// An agent may save its last words a moment after its status has changed.
	let looksLeft = 1;
	let lookedAt: number | undefined;

	/** The conversation is looked at anew once this has returned. */
	async function rest(): Promise<void> {
		const state = task.getState();
		if (lookedAt === undefined ? findReadSession(state)?.unread : isUnseenInSight(state)) await markSeen();
		const length = Math.max(shortestRest, 5 * (performance.now() - (lookedAt ?? Number.POSITIVE_INFINITY)));
		while (task.isWanted()) {
			const present = describeSession(task.getState());
			if (present !== seen) looksLeft = 3;
			seen = present;
			if (looksLeft > 0 || findReadSession(task.getState())?.status === 'working') break;
			await task.nextFrame();
		}
		looksLeft--;
		await pause(length);
		lookedAt = performance.now();
	}

	async function onPiece(piece: Piece): Promise<void> {
		if (!task.isWanted()) return task.nextFrame();
		pieces.take(piece);
		if (piece.type === 'caught-up') await rest();
		if (piece.type !== 'excerpt') return;
		// The excerpt is drawn before the rest is read.
		await task.nextFrame();
		await markSeen();
	}

	await api.call(
		'followConversation',
		{session, turn: source.match?.turn || undefined},
		{signal: task.signal, onPiece},
	);
}

/** A match may lie in another project, which then becomes the current one. */
async function enterProject(task: LoadTask, source: Source): Promise<void> {
	const {project} = source;
	const isThere = () => project === undefined || task.findApi(task.getState()).id === project;
	if (isThere()) return;
	const {overview} = task.getState();
	const session = source.kind === 'conversation' ? source.session : undefined;
	task.update({intent: {type: 'switch-project', project, session}});
	while (task.isWanted() && (!isThere() || task.getState().overview === overview)) await task.nextFrame();
}

/** Fills the reader from its source. A document is loaded as it is for the detail pane. */
export async function loadSource(task: LoadTask): Promise<void> {
	const source = findReader(task.getState())?.source;
	if (!source) return;
	await enterProject(task, source);
	if (!task.isWanted()) return;
	if (source.kind === 'conversation') return loadConversation(task, source);
	if (findReadHandoff(task.getState())?.documentExists) return;
	throw new ForklineError(
		'not-found',
		'the document is gone',
		hint`run ${step('handoff restore', {handoff: source.handoff})}`,
	);
}
