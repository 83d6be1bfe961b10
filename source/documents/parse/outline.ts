import MarkdownIt from 'markdown-it';
import {matchSection, plainHeading, type Section} from './sections.js';

const parser = new MarkdownIt({html: true});
type Token = ReturnType<typeof parser.parse>[number];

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
	own?: 'record' | 'notes';
};

/** Blanks the front matter, so that line numbers hold and its last line does not make a heading. */
function withoutFrontMatter(text: string): string {
	return text.replace(/^\s*(---|\+\+\+)[ \t]*\n(?=[\w"'-]+\s*[:=])[\s\S]*?\n(\1|\.\.\.)[ \t]*(?=\n|$)/, matter =>
		matter.replace(/[^\n]/g, ''),
	);
}

function* blocksOf(tokens: Token[]): Generator<Omit<Block, 'part'>> {
	let [depth, quotes] = [0, 0];
	let marker: string | undefined;
	let own: Block['own'];
	for (const [index, token] of tokens.entries()) {
		const [start = 0, end = 0] = token.map ?? [];
		const common = {start, end, depth, quoted: quotes > 0, own, marker};
		const inline = tokens[index + 1]?.content ?? '';
		if (token.type.endsWith('list_open') || token.type.endsWith('list_close')) depth += token.nesting;
		else if (token.type.startsWith('blockquote')) quotes += token.nesting;
		else if (token.type === 'list_item_open') marker = token.info + token.markup;
		else if (token.type === 'heading_open')
			yield {...common, kind: 'heading', level: Number(token.tag[1]), text: inline};
		else if (token.type === 'paragraph_open') yield {...common, kind: 'text', text: inline};
		else if (token.type === 'fence' || token.type === 'code_block')
			yield {...common, kind: 'code', text: token.content.trimEnd()};
		else if (token.type === 'tr_open') {
			const cells = [];
			for (let at = index + 2; tokens[at]?.type === 'inline'; at += 3) cells.push(tokens[at]?.content);
			yield {...common, kind: 'row', text: `| ${cells.join(' | ')} |`};
		} else if (token.type === 'html_block') {
			const [, closing, name] = /^<!-- (\/?)forkline:(record|notes) -->/.exec(token.content) ?? [];
			if (name) own = closing ? undefined : name === 'notes' ? 'notes' : 'record';
			else if (!token.content.trimStart().startsWith('<!--'))
				yield {...common, kind: 'text', text: token.content.trimEnd()};
		}
		if (token.type !== 'list_item_open') marker = undefined;
	}
}

/** People also write a heading as a bold line, as `Goal:`, in capitals, or with no space after the `#`. */
function splitOffHeading(block: Omit<Block, 'part'>): Omit<Block, 'part'>[] {
	if (block.kind !== 'text' || block.depth > 0 || block.quoted || block.own) return [block];
	const [label, rest = ''] =
		/^((?:\*\*|__)[^\n]{2,40}?(?:\*\*|__)(?:(?<=:..)|:|$)|#{1,6}\s?[^\n]{2,40}$|[\p{L} ]{2,30}:$|[A-Z &]{4,30}$)([\s\S]*)/mu
			.exec(block.text)
			?.slice(1) ?? [];
	if (!label || !block.text.startsWith(label) || !matchSection(label)) return [block];
	const heading = {...block, kind: 'heading', level: 7, text: label, end: block.start + 1} as const;
	return rest.trim() === ''
		? [heading]
		: [heading, {...block, text: rest.trim(), start: block.start + (rest.startsWith('\n') ? 1 : 0)}];
}

/** A document as a flat list of blocks, each placed in its section. */
export function parseOutline(text: string): Block[] {
	const above: {level: number; section?: Section; part: string}[] = [];
	return [...blocksOf(parser.parse(withoutFrontMatter(text), {}))].flatMap(splitOffHeading).map(block => {
		if (block.level && !block.own && !block.quoted) {
			while ((above.at(-1)?.level ?? 0) >= block.level) above.pop();
			above.push({
				level: block.level,
				section: matchSection(block.text) ?? above.at(-1)?.section,
				part: plainHeading(block.text),
			});
		}
		return {...block, section: above.at(-1)?.section, part: above.at(-1)?.part ?? ''};
	});
}

export const inlineTokens = (text: string) => parser.parseInline(text, {})[0]?.children ?? [];

export const codeSpans = (text: string) =>
	text.includes('`')
		? inlineTokens(text)
				.filter(({type}) => type === 'code_inline')
				.map(({content}) => content)
		: [];

export const listSections = (outline: readonly Block[]) => [...new Set(outline.flatMap(({section}) => section ?? []))];

/** A block as Markdown again, with its list marker. */
export function blockText({kind, text, marker, depth}: Block): string {
	const indent = '  '.repeat(Math.max(0, depth - 1));
	const lead = marker ? `${indent}${marker} ` : '  '.repeat(depth + (kind === 'code' ? 2 : 0));
	return lead + text.replaceAll('\n', `\n${' '.repeat(lead.length)}`);
}
