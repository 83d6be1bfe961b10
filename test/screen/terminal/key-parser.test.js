import fc from 'fast-check';
import {expect, test} from 'vitest';
import {KeyParser} from '../../../source/screen/terminal/key-parser.js';

function parse(...pieces) {
	const parser = new KeyParser();
	return [...pieces.flatMap(piece => parser.push(piece)), ...parser.flush()];
}

const named = Object.entries({
	'\r': 'enter',
	'\u007f': 'backspace',
	'\u001b[A': 'up',
	'\u001bOB': 'down',
	'\u001b[3~': 'delete',
	'\u001b[1;5D': 'ctrl+left',
	'\u001b[Z': 'shift+tab',
	'\u0003': 'ctrl+c',
});
const press = fc.oneof(
	fc.constantFrom(...named).map(([bytes, name]) => ({bytes, keys: [{name}]})),
	fc.constantFrom(...'aG?[~é修🙂').map(text => ({bytes: text, keys: [{name: text, text}]})),
	fc
		.string({unit: fc.constantFrom(...'a\r~[\u001b修')})
		.map(text => ({bytes: `\u001b[200~${text}\u001b[201~`, keys: [{name: 'paste', text}]})),
	fc
		.constantFrom('\u001b[?62;4c', '\u001bP>|tmux 3.3\u001b\\', '\u001b]11;rgb:0/0/0\u0007', '\u001b[I')
		.map(bytes => ({bytes, keys: []})),
);

test('keys come out as they were pressed, whole or a character at a time', () => {
	fc.assert(
		fc.property(fc.array(press), presses => {
			const input = presses.map(({bytes}) => bytes).join('');
			expect(parse(input)).toEqual(presses.flatMap(({keys}) => keys));
			expect(parse(...input)).toEqual(presses.flatMap(({keys}) => keys));
		}),
	);
});

test('any input parses the same however it is cut, and types no control character', () => {
	fc.assert(
		fc.property(fc.array(fc.string({unit: fc.constantFrom(...'\u001b\u001b[O]P201;~<M\\\u0007\u009ba🙂')})), pieces => {
			const keys = parse(...pieces);
			expect(keys).toEqual(parse(pieces.join('')));
			expect(keys.filter(({name, text = ''}) => name !== 'paste' && /\p{Cc}/u.test(text))).toEqual([]);
		}),
	);
});

test('Esc alone is Esc, and with a key right behind it is Alt and that key', () => {
	expect(parse('\u001b')).toEqual([{name: 'escape'}]);
	expect(parse('\u001b\u001b')).toEqual([{name: 'escape'}, {name: 'escape'}]);
	expect(parse('\u001b\u001b[D')).toEqual([{name: 'alt+left'}]);
	expect(parse('\u001b\r')).toEqual([{name: 'alt+enter'}]);
	for (const letter of 'abcdefghijklmnopqrstuvwxyzADRW1é') {
		expect(parse(`\u001b${letter}`)).toEqual([{name: `alt+${letter}`}]);
	}
});

test('Enter is told from the keys that start a new line', () => {
	expect(parse('\n\r')).toEqual([{name: 'ctrl+j'}, {name: 'enter'}]);
	expect(parse('\u001b[13;2u\u001b[27;2;13~')).toEqual([{name: 'shift+enter'}, {name: 'shift+enter'}]);
});
