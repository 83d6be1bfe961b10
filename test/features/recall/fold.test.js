import fc from 'fast-check';
import {expect, test} from 'vitest';
import {
	findMatchingTexts,
	foldTogether,
	listGrams,
	makeFilter,
	mayHold,
} from '../../../source/features/recall/matching.js';
import {makeSnippet} from '../../../source/features/recall/ranking.js';
import {foldText, splitWords} from '../../../source/text/case-fold.js';

test.each([
	['Straße', 'STRASSE'],
	['STRAẞE', 'straße'],
	['İstanbul', 'istanbul'],
	['ısı', 'ISI'],
	['ΟΔΟΣΤΡΩΜΑ', 'οδος'],
	['οδος', 'ΟΔΟΣ'],
	['cafe\u0301', 'CAFÉ'],
	['税率の丸め処理', '丸め'],
	['한국어'.normalize('NFD'), '국어'],
	['ＡＰＩ', 'api'],
])('%s is found by %s', (text, query) => {
	expect(foldText(text)).toContain(splitWords(query)[0]);
});

function passesFilter(text, grams) {
	const filter = makeFilter(text);
	return mayHold(Buffer.concat([Buffer.alloc(3), filter]), 3, filter.length, grams);
}

test('letter case and normal form never change the folded text', () => {
	fc.assert(
		fc.property(fc.string({unit: fc.constantFrom(...'aIıİißẞsΣσςéÉǅﬁ丸한 ')}), text => {
			for (const other of [text.toUpperCase(), text.toLowerCase(), text.normalize('NFD')])
				expect(foldText(other)).toBe(foldText(text));
		}),
	);
});

test('the texts found are those that hold every word, and the filter never rules one out', () => {
	const text = maxLength => fc.string({unit: fc.constantFrom(...'abA丸 \n\0'), minLength: 1, maxLength});
	fc.assert(
		fc.property(fc.array(text(30)), text(6), (texts, query) => {
			const words = splitWords(query);
			fc.pre(words.length > 0);
			const bytes = words.map(word => Buffer.from(word));
			const folded = foldTogether(texts);
			const expected = [...texts.keys()].filter(place => words.every(word => foldText(texts[place]).includes(word)));
			expect(findMatchingTexts(folded, bytes)).toEqual(expected);
			if (expected.length > 0) expect(passesFilter(folded, bytes.flatMap(listGrams))).toBe(true);
		}),
	);
});

test('the filter rules out an absent word', () => {
	expect(passesFilter(Buffer.from('the cart total'), listGrams(Buffer.from('refunds')))).toBe(false);
});

test('a snippet shows the match, however much folding has moved it', () => {
	fc.assert(
		fc.property(fc.constantFrom('ß', 'e\u0301', '😀', 'ﬃ', 'x\n'), fc.nat(900), (filler, times) => {
			const snippet = makeSnippet(`${filler.repeat(times)}Needle${filler.repeat(times)}`, 'needle');
			expect(snippet).toContain('Needle');
			expect(snippet).not.toMatch(/[\n\ufffd]/);
			expect(snippet.length).toBeLessThan(260);
		}),
	);
});
