// Markdown's own structure, as markdown-it reads it.
import MarkdownIt from 'markdown-it';

const inlineParser = new MarkdownIt({html: true});

/** It leaves the inside of each block unread, and takes a link's definition for a paragraph, so that none is hidden. */
const blockParser = new MarkdownIt({html: true}).disable('reference');
blockParser.core.ruler.enableOnly(['normalize', 'block']);

export type Token = ReturnType<typeof blockParser.parse>[number];

/** YAML between `---` lines or TOML between `+++` lines, at the very start. */
const frontMatter = /^\s*(---|\+\+\+)[ \t]*\n(?=[\w"'-]+\s*[:=])[\s\S]*?\n(\1|\.\.\.)[ \t]*(?=\n|$)/;

/** Blanks the front matter, so that line numbers hold and its last line does not make a heading. */
function withoutFrontMatter(text: string): string {
	// What reaches over one of Forkline's markers was never closed, and is no front matter.
	return text.replace(frontMatter, matter => (matter.includes('forkline:') ? matter : matter.replace(/[^\n]/g, '')));
}

/** Callers count lines by line feeds, so a carriage return alone must not end one here. */
const loneReturn = /\r(?!\n)/g;

export const blockTokens = (text: string) => blockParser.parse(withoutFrontMatter(text.replace(loneReturn, ' ')), {});

export const inlineTokens = (text: string) => inlineParser.parseInline(text, {})[0]?.children ?? [];

export type Range = {start: number; end: number};

/** Where each piece of inline code lies, with its backticks. A run of backticks is closed by the next of its length. */
export function findCodeRanges(text: string): Range[] {
	const runs = [...text.matchAll(/`+/g)].map(run => ({start: run.index, end: run.index + run[0].length}));
	const nextByLength = new Map<number, Range>();
	const candidates: Range[] = [];
	for (const run of runs.toReversed()) {
		const closing = nextByLength.get(run.end - run.start);
		const isEscaped = text[run.start - 1] === '\\';
		if (closing && !isEscaped) candidates.push({start: run.start, end: closing.end});
		nextByLength.set(run.end - run.start, run);
	}
	const ranges: Range[] = [];
	for (const range of candidates.toReversed()) if (range.start >= (ranges.at(-1)?.end ?? 0)) ranges.push(range);
	return ranges;
}
