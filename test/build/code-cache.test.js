import {mkdirSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {filesUnder} from '../support/files.js';

const collectOften = `
	const {Script} = require('node:vm');
	const run = Script.prototype.runInThisContext;
	Script.prototype.runInThisContext = function () {
		for (let times = 0; times < 6; times++) gc();
		return run.call(this);
	};`;

test('a start that has collected much garbage, and so may have lost code, leaves the cache to the next', async () => {
	const app = await startApp();
	mkdirSync(join(app.state, 'cache'), {recursive: true});
	const listCaches = () => filesUnder(app.state).filter(path => path.endsWith('.commands.search'));
	const preload = app.write(join(app.root, 'collect.cjs'), collectOften);
	await app.run(process.execPath, ['--expose-gc', '--require', preload, app.cli, 'search', 'quince']);
	expect(listCaches()).toEqual([]);
	await app.json('search', 'quince');
	expect(listCaches()).toHaveLength(1);
});
