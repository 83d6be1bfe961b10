import {lstatSync, mkdirSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';

test("changing a setting keeps the file's comments and its other keys", async () => {
	const app = await startApp();
	const text = '// Mine\n{\n\t"Stale_Hours": 2,\n\t// For the laptop\n\t"mouse": false,\n\t"later": [1],\n}\n';
	const path = app.write(join(app.env.HOME, '.config/forkline/config.json'), text);
	await app.json('config', 'set', 'staleHours', '5');
	await app.json('config', 'set', 'theme', 'light');
	await app.json('config', 'unset', 'theme');
	expect((await app.json('config')).settings).toMatchObject({staleHours: 5, mouse: false, theme: 'auto'});
	for (const kept of ['// Mine', '// For the laptop', '"later"']) expect(app.read(path)).toContain(kept);
});

test.each(['utf8', 'utf16le'])('a linked file in %s with a byte-order mark is changed in its place', async encoding => {
	const app = await startApp();
	const text = Buffer.from('\ufeff// Café\r\n{"mouse": false}\r\n', encoding);
	const path = app.write(join(app.env.HOME, 'dotfiles/forkline.json'), text);
	const folder = join(app.env.HOME, '.config/forkline');
	mkdirSync(folder, {recursive: true});
	symlinkSync(path, join(folder, 'config.json'));
	await app.json('config', 'set', 'staleHours', '5');
	expect((await app.json('config')).settings).toMatchObject({staleHours: 5, mouse: false});
	expect(lstatSync(join(folder, 'config.json')).isSymbolicLink()).toBe(true);
	expect(app.read(path)).toMatch(/Café.*"staleHours": 5/s);
});
