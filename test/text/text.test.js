import fc from 'fast-check';
import stringWidth from 'string-width';
import {expect, test} from 'vitest';
import {splitWords} from '../../source/system/shell-words.js';
import {decodeAnyText} from '../../source/text/guess-encoding.js';
import {printable, printableJson} from '../../source/text/printable.js';
import {slug} from '../../source/text/slug.js';
import {fill} from '../../source/text/template.js';
import {fit} from '../../source/text/width.js';

const anyText = fc.string({
	unit: fc.oneof(fc.string({unit: 'binary', minLength: 1, maxLength: 1}), fc.constantFrom(...'\u001b\u009b\n/. -修')),
});

test('printable text and JSON hold no control character, and the JSON loses nothing', () => {
	fc.assert(
		fc.property(anyText, text => {
			expect(printable(text) + printableJson(text)).not.toMatch(/\p{Cc}/u);
			expect(JSON.parse(printableJson(text))).toBe(text);
		}),
	);
});

test('a slug is a safe file name, and its own slug', () => {
	fc.assert(
		fc.property(anyText, text => {
			expect(slug(text)).not.toMatch(/^-|-$|[/.\s\p{Cc}]/u);
			expect(Buffer.byteLength(slug(text))).toBeLessThan(200);
			expect(slug(slug(text))).toBe(slug(text));
		}),
	);
	expect(slug('feature/Refunds')).toBe('feature-refunds');
});

test('fit gives the exact width', () => {
	const text = fc.string({unit: fc.constantFrom('a', '修', '🧑‍💻', 'e\u0301', ' ')});
	fc.assert(fc.property(text, fc.nat(20), (given, columns) => stringWidth(fit(given, columns)) === columns));
});

test.each([
	['a mark and CRLF', Buffer.from('\ufeffthe café “menu”\r\n')],
	['UTF-16 LE', Buffer.from('\ufeffthe café “menu”\r\n', 'utf16le')],
	['UTF-16 BE with no mark', Buffer.from('the café “menu”\n', 'utf16le').swap16()],
	['Windows-1252 and CR', Buffer.from('the caf\xe9 \x93menu\x94\r', 'latin1')],
])('%s reads like a clean file', (_, bytes) => {
	expect(decodeAnyText(bytes)).toBe('the café “menu”\n');
});

test('values and words stay text', () => {
	expect(fill('{a} {b} {constructor}', {a: '{b} $&', b: '2'})).toBe('{b} $& 2 {constructor}');
	expect(splitWords(`--x 'a b' "Bash(git *)" $HOME *.md`)).toEqual(['--x', 'a b', 'Bash(git *)', '$HOME', '*.md']);
});
