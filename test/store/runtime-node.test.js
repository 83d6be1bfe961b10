import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {installNodeVersion} from '../support/lost-node.js';

test('runtime/node finds another Node when its own is replaced or removed, and says when there is none', async () => {
	const app = await startApp({host: 'tmux'});
	const first = installNodeVersion(app, 'v20.1.0');
	await app.run(first, [app.cli, 'new', '--name=checkout']);
	await app.json('stop', 'checkout');
	const run = PATH =>
		app.run(join(app.state, 'runtime/node'), ['-p', 'process.execPath + fs.readFileSync(0)'], {
			env: {PATH},
			input: ' and its input',
			reject: false,
		});
	expect((await run(app.env.PATH)).stdout).toBe(`${first} and its input`);

	rmSync(first);
	app.write(first, '#!/bin/sh\necho "No version is set" >&2\nexit 126\n', {mode: 0o755});
	expect(await run('/nowhere')).toMatchObject({exitCode: 1, stderr: expect.stringContaining('PATH has no Node 20')});
	const second = installNodeVersion(app, 'v22.0.0');
	expect((await run('/nowhere')).stdout).toBe(`${second} and its input`);

	rmSync(join(app.root, 'node versions'), {recursive: true});
	expect((await run(app.env.PATH)).stdout).toBe(`${process.execPath} and its input`);
	// The choice is kept, so that later hooks do not search.
	expect((await run('/nowhere')).stdout).toBe(`${process.execPath} and its input`);
});
