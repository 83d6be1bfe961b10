import chalk from 'chalk';
import {inlineTokens} from '../../documents/parse/markdown.js';
import {type Block, blockText, parseOutline} from '../../documents/parse/outline.js';
import {printableLines} from '../../text/printable.js';

function styleInline(text: string): string {
	let boldDepth = 0;
	let italicDepth = 0;
	const pieces = inlineTokens(text).map(token => {
		if (token.tag === 'strong') boldDepth += token.nesting;
		if (token.tag === 'em') italicDepth += token.nesting;
		if (token.type.endsWith('break')) return '\n';
		if (token.type === 'link_open') return chalk.dim(`<${token.attrGet('href')}> `);
		// An entity such as `&#13;` becomes its character only here.
		const content = printableLines(token.content).join('\n');
		if (token.type === 'code_inline') return process.env.NO_COLOR ? `\`${content}\`` : chalk.cyan(content);
		if (boldDepth > 0) return chalk.bold(content);
		return italicDepth > 0 ? chalk.italic(content) : content;
	});
	return pieces.join('');
}

function renderBlock(block: Block): string[] {
	if (block.kind === 'heading') {
		const style = (block.level ?? 0) <= 2 ? chalk.bold.underline : chalk.bold;
		return [style(styleInline(block.text))];
	}
	const marker = block.marker?.replace(/^[-*+]$/, '•');
	const text = block.kind === 'code' ? block.text : styleInline(block.text);
	const lines = blockText({...block, marker, text}).split('\n');
	return block.quoted ? lines.map(line => chalk.dim('│ ') + line) : lines;
}

/** The items of a list and the rows of a table have no blank line between them. */
function belongTogether(before: Block, block: Block): boolean {
	return (before.depth > 0 && block.depth > 0) || (before.kind === 'row' && block.kind === 'row');
}

/** A document as styled lines. The only control sequences in them are these styles. */
export function renderDocument(text: string): string[] {
	const outline = parseOutline(printableLines(text).join('\n'));
	return outline.flatMap((block, index) => {
		const before = outline[index - 1];
		const lines = renderBlock(block);
		return !before || belongTogether(before, block) ? lines : ['', ...lines];
	});
}

const longestLine = 2000;
const linePiece = /.{1,2000}(?:\s|$)|.{1,2000}/gsu;

/** Breaks very long lines, between words where it can, so that wrapping any one line is quick. */
export function breakLongLines(text: string): string {
	const breakLine = (line: string) => (line.length > longestLine ? (line.match(linePiece) ?? []) : line);
	return text.split('\n').flatMap(breakLine).join('\n');
}
