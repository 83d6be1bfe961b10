import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {decodeText} from '../../source/text/decode.js';
import {decodeAnyText} from '../../source/text/guess-encoding.js';

const textFrom = (...units) => fc.string({unit: fc.constantFrom(...units), maxLength: 20});
const anyScript = textFrom(...'a {"\néü€“”’修复Пл🎉', '\u001b[31m');
const littleEndian = text => Buffer.from(text, 'utf16le');
const bigEndian = text => littleEndian(text).swap16();
const inHandoff = text => `# Handoff\n\n## Goal\nFix the cart: ${text}\n\n## Next step\nRun npm test\n`;

function expectRoundTrip(decode, texts, encode) {
	fc.assert(
		fc.property(texts, fc.constantFrom('\n', '\r\n', '\r'), (text, ending) => {
			expect(decode(encode(text.replaceAll('\n', ending)))).toBe(text);
		}),
	);
}

/** Encodes by looking each character up in what Node's decoder makes of every one or two bytes. */
function encoderFor(label) {
	const decoder = new TextDecoder(label);
	const codes = new Map();
	for (let code = label === 'shift_jis' ? 0xeaff : 0xff; code >= 0; code--) {
		const bytes = code > 0xff ? [code >> 8, code & 0xff] : [code];
		codes.set(decoder.decode(Buffer.from(bytes), {stream: true}) + decoder.decode(), bytes);
	}
	return text => Buffer.from([...text].flatMap(character => codes.get(character)));
}

describe.each([
	['a file of fixed encoding', decodeText],
	['free text', decodeAnyText],
])('%s', (_, decode) => {
	test('UTF-8 reads, however short', () => expectRoundTrip(decode, anyScript, text => Buffer.from(text)));

	test.each([
		['UTF-8', text => Buffer.from(text)],
		['UTF-16 LE', littleEndian],
		['UTF-16 BE', bigEndian],
	])('%s with a mark reads', (_, encode) => expectRoundTrip(decode, anyScript, text => encode(`\ufeff${text}`)));

	test.each(['für', inHandoff('Die Prüfung für März'), '修复购物车的总价'])(
		'%j loses one character when it ends within one',
		text => {
			for (const cut of ['ü', '…', '🎉']) expect(decode(Buffer.from(text + cut).subarray(0, -1))).toBe(`${text}\ufffd`);
		},
	);
});

test('one bad byte in a file of fixed encoding costs one character', () => {
	const text = '修复购物车的总价，然后运行测试。';
	expect(decodeText(Buffer.concat([Buffer.from(text), Buffer.from([0xff])]))).toBe(`${text}\ufffd`);
});

test.each([
	['UTF-16 LE', littleEndian],
	['UTF-16 BE', bigEndian],
])('a document in %s with no mark reads', (_, encode) =>
	expectRoundTrip(decodeAnyText, anyScript.map(inHandoff), encode),
);

test.each([
	['windows-1252', ['café', 'café “x”', 'it’s done', 'costs €5', 'a – b', 'so…', 'Größe', 'São Paulo não']],
	['shift_jis', ['修正', 'テストを実行する', 'カートの合計を修正して、テストを実行してください。']],
	['windows-1251', ['тест', 'Исправить корзину', 'Исправить сумму корзины и запустить тесты перед выпуском.']],
])('a document in %s reads', (label, phrases) => {
	const encode = encoderFor(label);
	for (const text of phrases.map(inHandoff)) expect(decodeAnyText(encode(text))).toBe(text);
});
