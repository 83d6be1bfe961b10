import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {dirname, join, resolve} from 'node:path';
import MarkdownIt from 'markdown-it';
import {expect, test} from 'vitest';
import {checkout} from './support/world.js';

const markdown = new MarkdownIt({html: true});
const readme = join(checkout, 'README.md');
const manualPages = readdirSync(join(checkout, 'docs'), {recursive: true})
	.filter(name => name.endsWith('.md'))
	.map(name => join('docs', name));

const readTokens = path => markdown.parse(readFileSync(path, 'utf8'), {});

/** The targets of a page's links and pictures, without those that name a scheme such as https. */
function readRelativeLinks(path) {
	return readTokens(path)
		.flatMap(token => token.children ?? [])
		.map(token => token.attrGet('href') ?? token.attrGet('src'))
		.filter(link => link !== null && !URL.canParse(link))
		.map(decodeURI);
}

/** GitHub makes an anchor from each heading: lower case, no punctuation, and a hyphen for each space. */
function readAnchors(path) {
	const tokens = readTokens(path);
	const headings = tokens.filter((_, index) => tokens[index - 1]?.type === 'heading_open');
	return headings.map(heading => {
		const text = heading.children.map(child => child.content).join('');
		const plain = text.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, '');
		return plain.replaceAll(' ', '-');
	});
}

function linkResolves(page, link) {
	const [file, anchor] = link.split('#');
	const target = file ? resolve(dirname(page), file) : page;
	if (!existsSync(target)) return false;
	return anchor === undefined || readAnchors(target).includes(anchor);
}

test.each(['README.md', ...manualPages])('every relative link and anchor in %s resolves', name => {
	const page = join(checkout, name);
	expect(readRelativeLinks(page).filter(link => !linkResolves(page, link))).toEqual([]);
});

test('the README links to every page of the manual', () => {
	expect(readRelativeLinks(readme)).toEqual(expect.arrayContaining(manualPages));
});

test('a link to a missing file or heading does not resolve', () => {
	expect(linkResolves(readme, 'docs/reference/commands.md#exit-codes-and---json')).toBe(true);
	expect(linkResolves(readme, 'docs/reference/commands.md#no-such-heading')).toBe(false);
	expect(linkResolves(readme, '#no-such-heading')).toBe(false);
	expect(linkResolves(readme, 'docs/no-such-page.md')).toBe(false);
});
