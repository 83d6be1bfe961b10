// The user's words, as a document quotes them between Forkline's markers.
import type {Block} from './outline.js';

const room = 6000;

/** Between the same markers, what follows this heading is not the user's. */
export const agentsHeading = 'From an agent';

/** The blocks of the user's words, and those of the agents'. */
export function splitWordBlocks(outline: readonly Block[]): {user: Block[]; agents: Block[]} {
	const blocks = outline.filter(({own}) => own === 'words' || own === 'notes');
	const start = blocks.findIndex(({kind, quoted, text}) => kind === 'heading' && !quoted && text === agentsHeading);
	return start < 0 ? {user: blocks, agents: []} : {user: blocks.slice(0, start), agents: blocks.slice(start + 1)};
}

/** A paragraph of Forkline's with what is quoted under it. With a quotation, it is one message. */
type Piece = {lines: string[]; isMessage: boolean};

function splitIntoPieces(blocks: readonly Block[], lines: readonly string[]): Piece[] {
	const pieces: Piece[] = [];
	let readUpTo = 0;
	for (const {kind, quoted, start, end} of blocks) {
		const isQuotation = quoted || kind === 'code';
		if (kind === 'heading' && !quoted) continue;
		const piece = (isQuotation ? pieces.at(-1) : undefined) ?? {lines: [], isMessage: false};
		if (piece !== pieces.at(-1)) pieces.push(piece);
		for (const line of lines.slice(Math.max(start, readUpTo), end)) piece.lines.push(line);
		piece.isMessage ||= isQuotation;
		readUpTo = end;
	}
	return pieces;
}

const pieceText = ({lines}: Piece) => lines.join('\n');

/** The index of the oldest piece that fits beside all newer ones. The newest is always kept. */
function findOldestKept(pieces: readonly Piece[]): number {
	let used = 0;
	for (const [index, piece] of [...pieces.entries()].toReversed()) {
		used += pieceText(piece).length + 1;
		if (used > room) return Math.min(index + 1, pieces.length - 1);
	}
	return 0;
}

const keepBothEnds = (text: string) => `${text.slice(0, room / 2)}\n…\n${text.slice(-room / 2)}`;

/** The newest of the user's words that fit in a briefing. `ownCopy` is the text that Forkline stored. */
export function extractUserWords(text: string, outline: readonly Block[], ownCopy = '') {
	const blocks = splitWordBlocks(outline).user;
	const pieces = splitIntoPieces(blocks, text.split('\n'));
	if (pieces.length === 0) return undefined;
	const oldestKept = findOldestKept(pieces);
	const kept = pieces.slice(oldestKept).map(pieceText).join('\n');
	const shortened = kept.length > room;
	const storedLines = new Set(ownCopy.split('\n'));
	return {
		text: shortened ? keepBothEnds(kept) : kept,
		/** How many older messages of the document are not in `text`. */
		omitted: pieces.slice(0, oldestKept).filter(({isMessage}) => isMessage).length,
		shortened,
		/** Where they all stand in the document, counted from 1. */
		lines: {start: (blocks[0]?.start ?? 0) + 1, end: blocks.at(-1)?.end ?? 0},
		/** Forkline wrote them there. Anyone can type the markers. */
		recorded: pieces.every(({lines}) => lines.every(line => storedLines.has(line))),
	};
}
