import {join} from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {readEntryFile, startEntryFile} from '../../../source/documents/conversation/entry-file.js';
import {mergeWords, WordBudget, wordLimit, writeWordsPart} from '../../../source/documents/conversation/user-words.js';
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

function choose(entries) {
	const budget = new WordBudget();
	for (const entry of entries) budget.add(entry);
	return budget.choose();
}

const part = entries => writeWordsPart(choose(entries), {gaps: [], isStored: true});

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
			const {quoted, shortened, moved, movedCount} = choose(entries);
			const bytes = quoted.reduce((sum, {text}) => sum + Buffer.byteLength(text), 0);
			expect(bytes).toBeLessThanOrEqual(wordLimit + 60 * shortened.length);
			expect(quoted.map(({entry}) => entry)).toEqual(entries.slice(movedCount));
			expect(moved).toEqual(movedCount > 0 ? [{session, first: 1, last: movedCount}] : []);
			const changed = quoted.filter(({entry, text}) => text !== entry.text);
			expect(shortened.map(({first}) => first)).toEqual(changed.map(({entry}) => entry.turn));
			if (entries.reduce((sum, {text}) => sum + Buffer.byteLength(text), 0) <= wordLimit) expect(changed).toEqual([]);
		}),
		{numRuns: 60},
	);
});

test('a paste is shortened before a plan, and before any message is moved', () => {
	const plan = `${'step '.repeat(3000)}the last step`;
	const text = part([said(1, plan, {form: 'plan'}), said(2, 'Use cents.'), said(3, `${'log '.repeat(9000)}the end`)]);
	for (const kept of [plan, 'Use cents.', 'the end', 'Long texts are shortened: turn 3 of'])
		expect(text).toContain(kept);
	expect(text).not.toContain('not here');
});
