import {blockTokens} from '../parse/markdown.js';

/** The HTML blocks that no blank line ends, each with what does. */
const htmlEndings = [
	{start: /^ *<!--/, ending: '-->'},
	{start: /^ *<\?/, ending: '?>'},
	{start: /^ *<!\[CDATA\[/, ending: ']]>'},
	{start: /^ *<!/, ending: '<!-- -->'},
	{start: /^ *<(pre|script|style|textarea)/i, ending: '</$1>'},
];

function findHtmlEnding(content: string): string | undefined {
	const block = htmlEndings.find(({start}) => start.test(content));
	return block?.start.exec(content)?.[0].replace(block.start, block.ending);
}

/** Closes a code fence or an HTML comment that is still open at the end, so that it cannot take in what is added. */
export function closeOpenBlock(text: string): string {
	if (!/```|~~~|</.test(text)) return text;
	const written = text.trimEnd();
	// A paragraph is added on trial. If it is not the last token, an open block has taken it in.
	const last = blockTokens(`${written}\n\nmore`).at(-1);
	if (last?.type === 'fence') return `${written}\n${last.markup}\n`;
	const ending = last?.type === 'html_block' ? findHtmlEnding(last.content) : undefined;
	return ending ? `${written}\n${ending}\n` : text;
}
