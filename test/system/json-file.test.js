import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {readUsersJson} from '../../source/system/json-file.js';
import {scratchFolder} from '../support/scratch.js';

function read(content) {
	const path = join(scratchFolder(), 'file.json');
	writeFileSync(path, content);
	return readUsersJson(path, cause => new Error(cause));
}

test.each([
	['{\n"a": 1\n"b": 2}', 'is not valid JSON at line 3: comma expected'],
	['hunter2', 'is not valid JSON at line 1: invalid symbol'],
	['{\r\n"token": "hunter2\r\n}', 'is not valid JSON at line 2: unexpected end of string'],
	['{"a": 1}\n{"b": 2}', 'is not valid JSON at line 2: end of file expected'],
	['{"a": 1 /* open', 'is not valid JSON at line 1: unexpected end of comment'],
	[' \n', 'is empty'],
	['// later\n', 'is empty'],
])('%j %s', (content, cause) => {
	expect(() => read(content)).toThrow(new Error(cause));
});

test('comments and trailing commas are read past, and strings that look like them are kept', () => {
	expect(read('[\r\n"a",\r\n"b",\r\n]')).toEqual(['a', 'b']);
	expect(read('{\n"url": "http://a,]",\n// why\n"b": /* one */ 1}')).toEqual({url: 'http://a,]', b: 1});
});

test('plain JSON reads as it does with JSON.parse', () => {
	const json = fc.json({stringUnit: 'grapheme'}).filter(text => !text.includes('__proto__'));
	fc.assert(fc.property(json, text => void expect(read(text)).toEqual(JSON.parse(text))));
});

test('UTF-16 with a mark reads as plain text does', () => {
	expect(read(Buffer.from('\ufeff["é"]\r\n', 'utf16le'))).toEqual(['é']);
});
