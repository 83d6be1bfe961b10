import {readFileSync} from 'node:fs';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {hasOwnHeadings, readAnswer} from '../../../source/documents/write/scribe-answer.js';
import {sampleDocument} from '../../support/script.js';

const template = readFileSync(new URL('../../../assets/templates/document.md', import.meta.url), 'utf8');
const read = (...answer) => readAnswer(answer, template);
const options = {seed: 10, numRuns: 300};

const english = template.match(/(?<=^## ).*/gm);
const spanish = 'Objetivo,Decisiones,Estado,Referencias,Límites,Pendientes,Próximos pasos,Verificación'.split(',');
const chinese = '目标,关键决定,现状,参考,约束,未决事项,下一步,验证'.split(',');

const bodies = fc.constantFrom(
	'Amounts are whole cents.',
	'- Verified: `npm test` passes.\n- Unknown: the build.',
	'1. What does `total` return?',
	'Run this:\n\n```sh\n# OBJECTIVE\nnpm test\n```',
	'```\n## Not a heading\n```',
	'### Never touch production\n\n金额以分为单位。',
	'| a | b |\n| - | - |\n| 1 | 2 |',
);
const sectionLists = fc
	.tuple(fc.constantFrom(english, spanish, chinese), fc.array(bodies, {minLength: 8, maxLength: 8}))
	.map(([headings, texts]) => headings.map((heading, index) => `## ${heading}\n\n${texts[index]}\n`));
const documents = sectionLists.map(sections => sections.join('\n'));

const wrappings = fc.constantFrom(
	text => text,
	text => `Here it is:\n\n${text}`,
	text => `${text}\nLet me know if you need more.`,
	text => `\`\`\`\n${text}\`\`\``,
	text => `Here it is:\n\n\`\`\`markdown\n${text}\`\`\`\n\nAnything else?`,
	text => `Aquí está.\n\`\`\`\`md\n${text}\`\`\`\`\nEso es todo.`,
	text => `\`\`\`markdown\n${text}\`\`\`\n\nSave it with:\n\n\`\`\`sh\ncat > HANDOFF.md\n\`\`\``,
	text => `\`\`\`markdown\n${text}`,
);
const remarks = fc.subarray([['I will look at the cart first.'], [], ['Eso es todo.']]);

function cutAt(text, places) {
	const ends = [...places.map(place => place % text.length).sort((one, other) => one - other), text.length];
	return ends.map((end, index) => text.slice(ends[index - 1] ?? 0, end));
}

test('a document comes out whole, however it is wrapped, cut and talked round', () => {
	const cuts = fc.array(fc.nat(), {maxLength: 3});
	fc.assert(
		fc.property(documents, wrappings, cuts, remarks, remarks, (document, wrap, places, before, after) => {
			expect(read(...before, cutAt(wrap(document), places), ...after)).toBe(document);
		}),
		options,
	);
});

test('a document that tool calls interrupt is joined', () => {
	fc.assert(
		fc.property(sectionLists, fc.integer({min: 1, max: 7}), remarks, (sections, at, between) => {
			const [start, end] = [sections.slice(0, at), sections.slice(at)].map(part => part.join('\n'));
			expect(read([start], ...between, [end])).toBe(sections.join('\n'));
		}),
		options,
	);
});

test('of a document that is written twice, the later one stands', () => {
	fc.assert(
		fc.property(documents, wrappings, (document, wrap) => {
			const earlier = document.replace('\n\n', '\n\nA first thought.\n\n');
			expect(read([wrap(earlier)], [wrap(document)])).toBe(document);
			expect(read([`${earlier}\nOn second thought:\n\n${document}`])).toBe(document);
		}),
		options,
	);
});

test('text with no headings is never a document', () => {
	const prose = fc.stringMatching(/^[a-z ,.?\n]{0,600}$/);
	fc.assert(
		fc.property(fc.array(fc.array(prose)), answer => readAnswer(answer, template) === undefined),
		options,
	);
});

test.each([
	'Which parts should I focus on?',
	"I can't write that.\n\n- It has secrets.\n- It is long.",
	'## Summary\n\nI need more.\n\n## Next steps\n\nTell me the scope.',
	'## OBJECTIVE\n\nWhich one do you mean?',
	template,
])('is no document: %j', text => {
	expect(read([text])).toBeUndefined();
});

test('after a cut, a line that is begun again stands once, and a lost line break returns', () => {
	const at = text => sampleDocument.indexOf(text);
	expect(read([sampleDocument.slice(0, at('ts drifted')), sampleDocument.slice(at('Amounts'))])).toBe(sampleDocument);
	expect(read([sampleDocument.slice(0, at('\n\n## OPEN')), sampleDocument.slice(at('## OPEN'))])).toContain(
		'.\n## OPEN',
	);
});

test('what is added after a tool call, and what a second writing leaves out, is kept', () => {
	expect(read([sampleDocument], ['2. Where is `refund`?'])).toContain('2. Where is');
	expect(read([sampleDocument], ['## OPEN THREADS\n\nTax too.'])).toMatch(/undecided[\s\S]*Tax too/);
	const rewritten = read([sampleDocument], ['## OBJECTIVE\n\nRefund.\n\n## KEY DECISIONS\n\nNone yet.']);
	expect(rewritten).toMatch(/^## OBJECTIVE\n\nRefund\.[\s\S]*empty cart/);
});

test.each([
	['## Notes\n', '## Notes\n\nUse cents.\n'],
	[
		'# {title}\n\n## Was\n\n## Next\n',
		'---\nticket: 7\n---\n\n# Refunds\n\n## Was\n\nA cart.\n\n## Next\n\nRefunds.\n',
	],
	['Ticket:\n\n## Was\n\n## Next\n', 'Ticket: 7\n\n## Was\n\nA cart.\n\n## Next\n\nRefunds.\n'],
	['Done:\nLeft:\n', 'Done: the cart\nLeft: refunds\n'],
	['**Done**\n\n**Left**\n', '**Done**\nThe cart.\n\n**Left**\nRefunds.\n'],
])("a project's template is followed: %j", (own, document) => {
	expect(readAnswer([[document], ['That is all.']], own)).toBe(document);
	expect(readAnswer([['Which parts should I focus on?']], own)).toBeUndefined();
});

test('translated headings are not missing ones', () => {
	const translated = spanish.map(heading => `## ${heading}\n\nAlgo.\n`).join('\n');
	expect([hasOwnHeadings(translated, template), hasOwnHeadings(sampleDocument, template)]).toEqual([true, false]);
});
