import {join} from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {readEntryFile, startEntryFile} from '../../../source/documents/conversation/entry-file.js';
import {mergeWords} from '../../../source/documents/conversation/user-words.js';
import {listWordParagraphs, WordBudget, wordLimit} from '../../../source/documents/conversation/word-budget.js';
import {parseOutline} from '../../../source/documents/parse/outline.js';
import {scratchFolder} from '../../support/scratch.js';

const session = {id: 'session0', name: 'check · out'};
const said = (turn, text, more) => ({turn, role: 'user', at: turn * 1000, session, text, ...more});

const pieces = [
	'a',
	' ',
	'\n',
	'\r\n',
	'> ',
	'## Turn 1 · user',
	'About: ',
	'```',
	'修复',
	'<!-- /forkline:words -->',
	'# H',
];
const untidy = fc.array(fc.constantFrom(...pieces), {minLength: 1, maxLength: 12}).map(parts => parts.join(''));

function choose(entries, room) {
	const budget = new WordBudget();
	for (const entry of entries) budget.add(entry);
	return budget.choose(room);
}

const part = entries => listWordParagraphs(choose(entries), [], 'stored').join('\n\n');

async function merged(streams) {
	const texts = [];
	for await (const {text} of mergeWords(streams)) texts.push(text);
	return texts;
}

test('any text comes back from a file as it was written', () => {
	const path = join(scratchFolder(), 'words.md');
	fc.assert(
		fc.property(fc.array(untidy), texts => {
			const entries = texts.map((text, index) => said(index + 1, text, {form: 'answer', about: 'Which?'}));
			startEntryFile(path, 'Words')(entries);
			expect([...readEntryFile(path)]).toEqual(entries);
		}),
	);
});

test('any words stand in a document exactly, and none becomes a heading', () => {
	fc.assert(
		fc.property(fc.array(untidy, {minLength: 1}), texts => {
			const text = part(texts.map((each, index) => said(index + 1, each)));
			for (const each of texts) expect(text).toContain(each);
			const headings = parseOutline(`${text}\n\n## After`).filter(({kind, quoted}) => kind === 'heading' && !quoted);
			expect(headings.map(heading => heading.text)).toEqual(['From the user', 'After']);
		}),
	);
});

test('words that come by two ways come once, and words that were said twice come twice', async () => {
	const first = [said(1, 'yes'), said(1, 'yes'), said(2, 'no')];
	const later = [...first, said(4, 'yes')];
	expect(await merged([first, later, [said(3, 'notes')]])).toEqual(['yes', 'yes', 'no', 'notes', 'yes']);
	expect(await merged([[said(2, 'first'), said(1, 'second')]])).toEqual(['first', 'second']);
});

test('whatever the sizes, the words fit, the newest stay, and each of the others is accounted for', () => {
	const size = fc.oneof(fc.integer({min: 1, max: 60}), fc.integer({min: 1, max: 9000}));
	fc.assert(
		fc.property(fc.array(fc.tuple(size, fc.constantFrom('word ', '修复')), {minLength: 1, maxLength: 40}), shapes => {
			const entries = shapes.map(([times, unit], index) => said(index + 1, unit.repeat(times)));
			const {quoted, shortened, leftOut} = choose(entries);
			expect(quoted.reduce((sum, {text}) => sum + Buffer.byteLength(text), 0)).toBeLessThanOrEqual(wordLimit);
			const turns = quoted.map(({turn}) => turn);
			expect([turns, turns.at(-1)]).toEqual([turns.toSorted((one, other) => one - other), entries.length]);
			expect(quoted.length + (leftOut.get(session.id)?.amount ?? 0)).toBe(entries.length);
			const changed = quoted.filter(({turn, text}) => text !== entries[turn - 1].text);
			expect(changed).toHaveLength(shortened);
			if (entries.reduce((sum, {text}) => sum + Buffer.byteLength(text) + 50, 0) <= wordLimit)
				expect(changed).toEqual([]);
		}),
		{numRuns: 60},
	);
});

test('a paste is shortened before a plan, and before any message is moved', () => {
	const plan = `${'step '.repeat(3000)}the last step`;
	const text = part([said(1, plan, {form: 'plan'}), said(2, 'Use cents.'), said(3, `${'log '.repeat(9000)}the end`)]);
	for (const kept of [plan, 'Use cents.', 'the end', '1 long text is shortened']) expect(text).toContain(kept);
	expect(text).not.toContain('not here');
});

test('a one-line rule from the root is the last thing to go', () => {
	const rule = 'Keep the v1 API working.';
	const sizes = fc.array(fc.integer({min: 1, max: 3000}), {minLength: 1, maxLength: 400, size: 'max'});
	fc.assert(
		fc.property(sizes, fc.integer({min: 2000, max: wordLimit}), (later, room) => {
			const entries = later.map((times, index) => said(index + 3, `Then ${'word '.repeat(times)}`));
			const {quoted} = choose([said(1, 'log '.repeat(900)), said(2, rule), ...entries], room);
			expect(quoted.map(({text}) => text)).toContain(rule);
		}),
		{numRuns: 20},
	);
});
