import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {readUsersJson} from '../../source/system/json-file.js';
import {scratchFolder} from '../support/scratch.js';

function read(content) {
	const path = join(scratchFolder(), 'file.json');
	writeFileSync(path, content);
	return readUsersJson(path, cause => new Error(cause));
}

test.each([
	['[\r\n"a",\r\n"b",\r\n]', 'is not valid JSON at line 3: a comma ends a list or object'],
	['{\n"url": "http://a,]",\n// why\n"b": 1}', 'is not valid JSON at line 3: it has a comment'],
	['{\n"a": 1\n"b": 2}', 'is not valid JSON at line 3'],
	['hunter2', 'is not valid JSON'],
	[' \n', 'is empty'],
])('%j %s', (content, cause) => {
	expect(() => read(content)).toThrow(new Error(cause));
});

test('UTF-16 with a mark reads as plain text does', () => {
	expect(read(Buffer.from('\ufeff["é"]\r\n', 'utf16le'))).toEqual(['é']);
});
