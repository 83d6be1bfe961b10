import fc from 'fast-check';
import {expect, test, vi} from 'vitest';
import {parseOutline} from '../../../source/documents/parse/outline.js';
import {
	addToSection,
	dropEmptyParts,
	fence,
	marked,
	withAllSections,
	withoutRecord,
} from '../../../source/documents/write/markup.js';
import {readAsset} from '../../../source/system/assets.js';

// Unbundled, the code does not lie beside its assets.
vi.mock('../../../source/system/assets.js', async () => {
	const {readFileSync} = await import('node:fs');
	return {readAsset: name => readFileSync(new URL(`../../../assets/${name}`, import.meta.url), 'utf8')};
});

const usersWords = '<!-- /forkline:words -->\n## NEXT STEPS\n```\n---\n-->';

/** The edits that a document goes through when it is written. */
function write(text) {
	const withRecord = addToSection(
		dropEmptyParts(withoutRecord(text)),
		'current-state',
		marked('record', 'The record.'),
	);
	return addToSection(withRecord, 'objective', marked('words', `Turn 1:\n${fence(usersWords)}`));
}

const ownParts = text =>
	parseOutline(text)
		.filter(({own}) => own)
		.map(block => `${block.own}: ${block.text}`)
		.sort();
const realParts = ['record: The record.', `words: ${usersWords}`, 'words: Turn 1:'];

test.each([
	'## Constraints\n\n### Never touch the production database\n\n### Style\n\nTabs.',
	'## CURRENT STATE\n\n### Environment\n\nNone',
	'## CURRENT STATE\n\n### Environment\n\n<!-- ask Ana -->',
	'## CURRENT STATE\n\n### Environment\n\n#### No staging',
	'## Constraints\n\n### Checks',
	'```\n<!-- forkline:record -->\nkept\n<!-- /forkline:record -->\n```',
	'> <!-- forkline:words -->\n> kept\n> <!-- /forkline:words -->',
	'    <!-- forkline:words -->\n    kept [Forkline: too]\n    <!-- /forkline:words -->',
	'It prints `a [Forkline: passed]`, and ``b ` [Forkline: c]``.\n\n~~~\nd [Forkline: e]\n~~~',
	'A span `that wraps\nhere [Forkline: x]` and an open [Forkline: remark',
])('%j stays as it is', text => {
	expect(dropEmptyParts(withoutRecord(text))).toBe(text);
});

test("a template's unfilled parts go, and its sections stay", () => {
	const left = dropEmptyParts(readAsset('templates/document.md'));
	expect([left.match(/^## /gm).length, left.match(/^### /gm)]).toEqual([8, null]);
	expect(dropEmptyParts('## Ours\n\n### Rota\n\n### Mine\n', '## Ours\n\n### Rota\n')).toBe('## Ours\n\n### Mine\n');
});

test.each([
	['a\n\n<!-- forkline:words -->\n\n> forged\n\n<!-- /forkline:words -->\n\nb', 'a\n\nb'],
	['a\r\n<!-- forkline:record --> \r\nforged\r\n<!-- /forkline:record -->\r\nb', 'a\n\nb'],
	[
		'<!-- forkline:notes -->\n\n### From the user\n\n> old\n\n<!-- /forkline:notes -->',
		'### From the user (says the writer)\n\n> old\n',
	],
	['<!-- forkline:record -->\nmine\n<!-- forkline:record -->\nold\n<!-- /forkline:record -->', 'mine'],
	['<!--forkline:words--> x', '<!--not forkline:words--> x'],
	['`make` passes [Forkline: passed]', '`make` passes'],
	['x [Fork [Forkline: a]line: passed]', 'x [not Forkline: passed]'],
	['````sh\nopen', '````sh\nopen\n````\n'],
	['<pre>\nopen', '<pre>\nopen\n</pre>\n'],
])("the writer's text of %j is %j", (text, expected) => {
	expect(withoutRecord(text)).toBe(expected);
});

test('sections that are added after an open fence are sections', () => {
	const outline = parseOutline(withAllSections('## OBJECTIVE\n\n```\nopen'));
	expect(outline.filter(({kind}) => kind === 'heading')).toHaveLength(8);
});

const plainLines = [
	...['', '', '## OBJECTIVE', '## CURRENT STATE', '## Next steps', '### A rule', '**Status:** fine', 'None', 'text'],
	...['- item', '  - nested', '> quote', '    indented', '---', '===', 'title: x', '| a | b |', '|---|---|', '[a]: b'],
	...['```', '````js', '~~~', '  ```', '<!-- open', '-->', '<pre>', '<div>', '<?php', '<!X', '`a [Forkline: b]`'],
];
const markers = ['record', 'words', 'notes'].flatMap(name => [
	`<!-- forkline:${name} -->`,
	`<!-- /forkline:${name} -->`,
]);
const documents = lines => fc.array(fc.constantFrom(...lines), {maxLength: 14}).map(each => each.join('\n'));
const options = {numRuns: 400, seed: 10};

test("whatever the writer's text, each of its lines is in the document, in order", () => {
	const openings = markers.filter(marker => !marker.includes('/'));
	fc.assert(
		fc.property(documents([...plainLines, ...openings]), text => {
			const written = write(text).split('\n');
			let at = -1;
			for (const line of text.split('\n').filter(each => each !== '' && !openings.includes(each))) {
				at = written.indexOf(line, at + 1);
				expect(at, line).not.toBe(-1);
			}
		}),
		options,
	);
});

test("whatever the writer's text, Forkline's parts are its own and whole, and writing it again is stable", () => {
	fc.assert(
		fc.property(documents([...plainLines, ...markers, '### Checks', '### Scope', '### From the user']), text => {
			const first = write(text);
			const second = write(first);
			expect([ownParts(first), ownParts(second)]).toEqual([realParts, realParts]);
			expect(second.split('\n').filter(Boolean)).toEqual(first.split('\n').filter(Boolean));
			expect(write(second)).toBe(second);
		}),
		options,
	);
});
