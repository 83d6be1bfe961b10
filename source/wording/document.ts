import chalk from 'chalk';
import {type Block, blockText, inlineTokens, parseOutline} from '../documents/parse/outline.js';
import {printableLines} from '../text/printable.js';

function styled(text: string): string {
	let [strong, slanted] = [0, 0];
	const pieces = inlineTokens(text).map(token => {
		if (token.tag === 'strong') strong += token.nesting;
		if (token.tag === 'em') slanted += token.nesting;
		if (token.type.endsWith('break')) return '\n';
		if (token.type === 'link_open') return chalk.dim(`<${token.attrGet('href')}> `);
		// An entity such as `&#13;` becomes its character only here.
		const content = printableLines(token.content).join('\n');
		if (token.type === 'code_inline') return process.env.NO_COLOR ? `\`${content}\`` : chalk.cyan(content);
		return strong > 0 ? chalk.bold(content) : slanted > 0 ? chalk.italic(content) : content;
	});
	return pieces.join('');
}

function linesOfBlock(block: Block): string[] {
	if (block.kind === 'heading')
		return [(block.level ?? 0) <= 2 ? chalk.bold.underline(styled(block.text)) : chalk.bold(styled(block.text))];
	const marker = block.marker?.replace(/^[-*+]$/, '•');
	const lines = blockText({...block, marker, text: block.kind === 'code' ? block.text : styled(block.text)}).split(
		'\n',
	);
	return block.quoted ? lines.map(line => chalk.dim('│ ') + line) : lines;
}

/** A document as styled lines. The only control sequences in them are these styles. */
export function renderDocument(text: string): string[] {
	const outline = parseOutline(printableLines(text).join('\n'));
	return outline.flatMap((block, index) => {
		const before = outline[index - 1];
		const tight = !before || (block.depth > 0 && before.depth > 0) || (block.kind === 'row' && before.kind === 'row');
		return [...(tight ? [] : ['']), ...linesOfBlock(block)];
	});
}
