// Builds the first release from git's history, so it needs a full clone and the package registry.
import {rmSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {execa} from 'execa';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {startFar} from '../support/far.js';
import {which} from '../support/programs.js';
import {scratchFolder} from '../support/scratch.js';
import {checkout} from '../support/world.js';

test('a machine with the first release is told to upgrade, by commands that work', {timeout: 600_000}, async () => {
	const folder = scratchFolder();
	await execa('git', ['archive', '8ebb6d8'], {cwd: checkout}).pipe('tar', ['-x', '-C', folder]);
	await execa('npm', ['ci'], {cwd: folder});
	const near = await startApp();
	const far = await startFar(near, 'box', {cli: join(folder, 'dist/cli.js')});
	const {message} = await near.refusal('machine', 'add', 'box', 'box');
	expect(message).toContain('the Forkline on box is older than this one');

	const [, here, there] = /run `(.*)` here, then `(.*)` on box/.exec(message);
	await near.run('sh', ['-c', here]);
	rmSync(join(far.root, 'bin/forkline'));
	const env = {
		PATH: `${far.env.PATH}:${dirname(which('npm'))}`,
		npm_config_prefix: far.root,
		npm_config_offline: 'true',
	};
	await far.run('sh', ['-c', there], {env});
	expect((await near.json('machine', 'add', 'box', 'box')).machines).toHaveLength(1);
});
