import fc from 'fast-check';
import {expect, test} from 'vitest';
import {decodeText} from '../../source/text/decode.js';

const textFrom = (...units) => fc.string({unit: fc.constantFrom(...units), maxLength: 20});
const anyScript = textFrom(...'a {"\néü€“”’修复Пл🎉', '\u001b[31m');
const littleEndian = text => Buffer.from(text, 'utf16le');
const bigEndian = text => littleEndian(text).swap16();

function expectRoundTrip(texts, encode) {
	fc.assert(
		fc.property(texts, fc.constantFrom('\n', '\r\n', '\r'), (text, ending) => {
			expect(decodeText(encode(text.replaceAll('\n', ending)))).toBe(text);
		}),
	);
}

test('UTF-8 reads, however short', () => expectRoundTrip(anyScript, text => Buffer.from(text)));

test.each([
	['UTF-8', text => Buffer.from(text)],
	['UTF-16 LE', littleEndian],
	['UTF-16 BE', bigEndian],
])('%s with a mark reads', (_, encode) => expectRoundTrip(anyScript, text => encode(`\ufeff${text}`)));

test.each([
	['UTF-16 LE', littleEndian],
	['UTF-16 BE', bigEndian],
])('%s with no mark reads, when it is Latin text or starts with some', (_, encode) => {
	const texts = fc.tuple(fc.constantFrom('# Handoff', '{"host": "'), anyScript).map(parts => parts.join(''));
	expectRoundTrip(texts, encode);
	const latin = textFrom(...'a {}"\néü').filter(text => text.trim() !== '');
	expectRoundTrip(latin, encode);
});

test('Windows-1252 reads, however short', () => {
	const codes = {'€': 0x80, '…': 0x85, '’': 0x92, '“': 0x93, '”': 0x94, '–': 0x96};
	const encode = text => Buffer.from([...text].map(character => codes[character] ?? character.charCodeAt(0)));
	const words = textFrom('café', 'é', 'Größe', ' €5', 'it’s', ' “x”', ' – ', 'so…', 'plain', '\n');
	expectRoundTrip(words, encode);
});

test('one bad byte in a UTF-8 text costs one character', () => {
	const text = '修复购物车的总价，然后运行测试。';
	expect(decodeText(Buffer.concat([Buffer.from(text), Buffer.from([0xff])]))).toBe(`${text}\ufffd`);
});
