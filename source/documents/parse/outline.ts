import {blockTokens, inlineTokens, type Token} from './markdown.js';
import {findMarkers, mapPartLines, type PartName, pairMarkers, withoutAnyRemark} from './markers.js';
import {matchSection, plainHeading, type Section} from './sections.js';

export type Block = {
	kind: 'heading' | 'text' | 'row' | 'code';
	/** Its lines, counted from 0, with `end` one past the last. */
	start: number;
	end: number;
	/** Its Markdown, without list or quote markers. */
	text: string;
	/** A heading's level. */
	level?: number;
	/** The marker of the list item that it opens. */
	marker?: string;
	/** How many lists it is in. */
	depth: number;
	quoted: boolean;
	section?: Section;
	/** The nearest heading above it, in plain form. */
	part: string;
	/** It lies between Forkline's own markers. */
	own?: PartName;
};

type UnplacedBlock = Omit<Block, 'part'>;

/** The level of a heading that is not written as Markdown's, which has six. */
export const looseHeadingLevel = 7;

/** People also write a heading as a bold line, with no space after the `#`, as `Goal:`, or in capitals. */
const looseHeading =
	/^((?:\*\*|__)[^\n]{2,40}?(?:\*\*|__)(?:(?<=:..)|:|$)|#{1,6}\s?[^\n]{2,40}$|[\p{L} ]{2,30}[:：]$|[A-Z &]{4,30}$)([\s\S]*)/mu;

/** After a row's opening token, each cell is three tokens: opening, content and closing. */
function rowText(tokens: Token[], opening: number): string {
	const cells = [];
	for (let at = opening + 2; tokens[at]?.type === 'inline'; at += 3) cells.push(tokens[at]?.content);
	return `| ${cells.join(' | ')} |`;
}

/** The content of the block that a token opens, if it opens one. */
function decodeToken(token: Token, index: number, tokens: Token[]): Pick<Block, 'kind' | 'text' | 'level'> | undefined {
	const inline = tokens[index + 1]?.content ?? '';
	switch (token.type) {
		case 'heading_open':
			return {kind: 'heading', level: Number(token.tag[1]), text: inline};
		case 'paragraph_open':
			return {kind: 'text', text: inline};
		case 'fence':
		case 'code_block':
			return {kind: 'code', text: token.content.trimEnd()};
		case 'tr_open':
			return {kind: 'row', text: rowText(tokens, index)};
		case 'html_block':
			return token.content.trimStart().startsWith('<!--') ? undefined : {kind: 'text', text: token.content.trimEnd()};
		default:
			return undefined;
	}
}

function* listBlocks(tokens: Token[]): Generator<UnplacedBlock> {
	let depth = 0;
	let quoteDepth = 0;
	let marker: string | undefined;
	const partLines = mapPartLines(pairMarkers(findMarkers(tokens)));
	for (const [index, token] of tokens.entries()) {
		const [start = 0, end = 0] = token.map ?? [];
		const content = decodeToken(token, index, tokens);
		if (content) yield {start, end, depth, quoted: quoteDepth > 0, own: partLines.get(start), marker, ...content};
		if (token.type.endsWith('list_open') || token.type.endsWith('list_close')) depth += token.nesting;
		if (token.type.startsWith('blockquote')) quoteDepth += token.nesting;
		marker = token.type === 'list_item_open' ? token.info + token.markup : undefined;
	}
}

/** Makes a heading of a paragraph's start, if that names a section. */
function splitOffHeading(block: UnplacedBlock): UnplacedBlock[] {
	if (block.kind !== 'text' || block.depth > 0 || block.quoted || block.own) return [block];
	const [, title, rest = ''] = looseHeading.exec(block.text) ?? [];
	if (!title || !block.text.startsWith(title) || !matchSection(title)) return [block];
	const heading: UnplacedBlock = {
		...block,
		kind: 'heading',
		level: looseHeadingLevel,
		text: title,
		end: block.start + 1,
	};
	if (rest.trim() === '') return [heading];
	const start = rest.startsWith('\n') ? block.start + 1 : block.start;
	return [heading, {...block, text: rest.trim(), start}];
}

/** A document as a flat list of blocks, each placed in its section. */
export function parseOutline(text: string): Block[] {
	const tokens = blockTokens(text);
	const headingsAbove: {level: number; section?: Section; part: string}[] = [];
	const outline: Block[] = [];
	for (const block of [...listBlocks(tokens)].flatMap(splitOffHeading)) {
		if (block.level && !block.own && !block.quoted) {
			while ((headingsAbove.at(-1)?.level ?? 0) >= block.level) headingsAbove.pop();
			const section = matchSection(block.text) ?? headingsAbove.at(-1)?.section;
			headingsAbove.push({level: block.level, section, part: plainHeading(block.text)});
		}
		const nearest = headingsAbove.at(-1);
		outline.push({...block, section: nearest?.section, part: nearest?.part ?? ''});
	}
	return outline;
}

/** A paragraph or a table's row that Forkline did not add. */
export const isWritersProse = ({kind, own}: Block) => (kind === 'text' || kind === 'row') && !own;

/** A heading that parts the document, and is not inside a list, a quote or one of Forkline's parts. */
export const isWritersHeading = ({kind, own, quoted, depth}: Block) =>
	kind === 'heading' && !own && !quoted && depth === 0;

/** A line of the writer's prose, without Forkline's remarks. `line` is counted from 1. */
export type ProseLine = {text: string; line: number; block: Block};

export function listProseLines(outline: readonly Block[]): ProseLine[] {
	return outline.filter(isWritersProse).flatMap(block => {
		const lines = withoutAnyRemark(block.text).split('\n');
		return lines.map((text, index) => ({text, line: block.start + index + 1, block}));
	});
}

export function codeSpans(text: string): string[] {
	if (!text.includes('`')) return [];
	const spans = inlineTokens(text).filter(({type}) => type === 'code_inline');
	return spans.map(({content}) => content);
}

const criteriaHeading = /crit[eéè]r|kriterien|acceptance|definition of done|done when|验收|受け入れ|完了条件|критерии/;

export const isCriterion = ({part, marker, own}: Block) => Boolean(marker) && !own && criteriaHeading.test(part);

export const listSections = (outline: readonly Block[]) => [...new Set(outline.flatMap(({section}) => section ?? []))];

/** A block as Markdown again, with its list marker. */
export function blockText({kind, text, marker, depth}: Block): string {
	const markerIndent = '  '.repeat(Math.max(0, depth - 1));
	const textIndent = '  '.repeat(kind === 'code' ? depth + 2 : depth);
	const lead = marker ? `${markerIndent}${marker} ` : textIndent;
	return lead + text.replaceAll('\n', `\n${' '.repeat(lead.length)}`);
}
