// What a receiver is told first of a document: the user's words, the state and the next step.

import {type Claim, findClaims} from './claims.js';
import {findFirstAction, findUnmetCriterion, isAccount} from './next-step.js';
import {type Block, blockText, isWritersHeading} from './outline.js';
import {findFileReferences} from './references.js';
import type {Section} from './sections.js';

const room = 6000;

/** Between the same markers, what follows this heading is not the user's. */
export const agentsHeading = 'From an agent';

/** Nor is what follows one that starts with this. */
export const teammateHeading = 'From the teammate';

/** The blocks of the user's words, of teammates' and of agents'. */
function splitWordBlocks(outline: readonly Block[]): Record<'user' | 'teammates' | 'agents', Block[]> {
	const parts = {user: [], teammates: [], agents: []} as ReturnType<typeof splitWordBlocks>;
	let part = parts.user;
	for (const block of outline.filter(({own}) => own === 'words' || own === 'notes')) {
		const heading = block.kind === 'heading' && !block.quoted ? block.text : '';
		if (heading.startsWith(teammateHeading)) part = parts.teammates;
		if (heading === agentsHeading) part = parts.agents;
		else part.push(block);
	}
	return parts;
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

const longestPart = 4000;
const mostHeadings = 60;
const longestHeading = 120;

const fixedThread = /^\W*FIXED\b/;
/** A list marker, with the empty checkbox that may follow it. */
const listMarker = /^(\d+[.)]|[-*+]) (\[ \] )?/;
/** Words that so many commands have that they tell none apart. */
const commonWord = /^(npm|npx|pnpm|yarn|run|cargo|python3?|node|make|bash|exec|src|lib|the|and|git)$/;
const pathLike = /(?<!\S)\S*[/.]\w\S*/g;
const wordBreak = /[^\p{L}\p{N}]+/u;
const commandStart = /^[a-z./]/;

function joinBlocks(blocks: readonly Block[]): string {
	const text = blocks.map(blockText).join('\n');
	if (text.length <= longestPart) return text;
	const lastSpace = text.lastIndexOf(' ', longestPart);
	const cut = lastSpace > longestPart / 2 ? lastSpace : longestPart;
	return `${text.slice(0, cut)} … (more in the document)`;
}

function listKeywords(text: string): string[] {
	const words = text.toLowerCase().split(wordBreak);
	const singular = words.map(word => word.replace(/s$/, ''));
	return singular.filter(word => word.length > 2 && !commonWord.test(word));
}

/** The first piece of code in a claim that is neither a file nor a call of a function. */
function findCommand({spans}: Claim): string | undefined {
	const isFile = (span: string) => findFileReferences(`\`${span}\``).length > 0;
	return spans.find(span => !isFile(span) && commandStart.test(span) && !span.endsWith(')'));
}

/** An action needs a check that it names, that is about a file it names, or whose command's own words it uses. */
function listNeededChecks(action: string, outline: readonly Block[]): string[] {
	const files = findFileReferences(action).map(({path}) => path);
	const actionWords = new Set(listKeywords(action.replace(pathLike, ' ')));
	const needed = new Set<string>();
	for (const claim of findClaims(outline)) {
		const command = findCommand(claim);
		if (!command) continue;
		const commandWords = listKeywords(command);
		const sharesFile = files.some(path => claim.text.includes(path));
		const sharesWords = commandWords.length > 0 && commandWords.every(word => actionWords.has(word));
		if (action.includes(command) || sharesFile || sharesWords) needed.add(command);
	}
	return [...needed];
}

/** The writer's headings, each with its line, counted from 1. */
function listHeadings(outline: readonly Block[]) {
	const headings = outline.filter(isWritersHeading);
	return headings
		.slice(0, mostHeadings)
		.map(({start, level = 1, text}) => ({line: start + 1, level, text: text.slice(0, longestHeading)}));
}

/** What a receiver needs first, from any Markdown handoff. */
export function extractBriefing(outline: readonly Block[]) {
	const body = outline.filter(({kind, own}) => kind !== 'heading' && (!own || own === 'record'));
	const under = (...names: (Section | undefined)[]) => body.filter(({section}) => names.includes(section));
	const action = joinBlocks(findFirstAction(outline)).replace(listMarker, '');

	const {agents, teammates} = splitWordBlocks(outline);
	const [fromAgents, fromTeammates] = [joinBlocks(agents), joinBlocks(teammates)];
	return {
		...(fromTeammates ? {fromTeammates} : {}),
		...(fromAgents ? {fromAgents} : {}),
		context: joinBlocks(under(undefined, 'objective', 'key-decisions', 'constraints').filter(isAccount)),
		state: joinBlocks(under('current-state').filter(isAccount)),
		open: joinBlocks(under('open-threads').filter(block => !fixedThread.test(block.text))),
		next: action,
		criterion: findUnmetCriterion(outline) ?? null,
		checks: listNeededChecks(action, outline),
		/** Where no next step is found, the headings show the reader where to look. */
		outline: action === '' ? listHeadings(outline) : [],
	};
}
