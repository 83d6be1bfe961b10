import fc from 'fast-check';
import stringWidth from 'string-width';
import {expect, test} from 'vitest';
import {quickSegmenter, quickWidth} from '../../.scripts/quick-text.js';

test('the quick path agrees with the real width for every character that it takes', () => {
	const characters = Array.from({length: 0x3000}, (_, code) => String.fromCharCode(code));
	expect(characters.filter(character => quickWidth(character, stringWidth) !== stringWidth(character))).toEqual([]);
});

test('the quick paths agree with the real ones on any mix', () => {
	const pieces = segmenter => text => [...segmenter.segment(text)].map(({segment, index}) => [segment, index]);
	fc.assert(
		fc.property(
			fc.string({unit: fc.constantFrom('a', '─', '◼', '\ufe0f', '\u0301', '修', '🧑‍💻', '\u001b[1m', '❯')}),
			text => {
				expect(quickWidth(text, stringWidth)).toBe(stringWidth(text));
				expect(pieces(quickSegmenter)(text)).toEqual(pieces(new Intl.Segmenter())(text));
			},
		),
	);
});
