// Builds earlier releases from git's history, so it needs a full clone and the package registry.
import {rmSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {execa} from 'execa';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {addFar, startFar} from '../support/far.js';
import {which} from '../support/programs.js';
import {scratchFolder} from '../support/scratch.js';
import {checkout} from '../support/world.js';

async function buildRelease(commit) {
	const folder = scratchFolder();
	await execa('git', ['archive', commit], {cwd: checkout}).pipe('tar', ['-x', '-C', folder]);
	await execa('npm', ['ci'], {cwd: folder});
	return join(folder, 'dist/cli.js');
}

/** Runs the two commands that an error gives for upgrading the far machine. */
async function followAdvice(near, far, advice) {
	const [, here, there] = /run `(.*)` here, then `(.*)` on box/.exec(advice);
	await near.run('sh', ['-c', here]);
	rmSync(join(far.root, 'bin/forkline'));
	const env = {
		PATH: `${far.env.PATH}:${dirname(which('npm'))}`,
		npm_config_prefix: far.root,
		npm_config_offline: 'true',
	};
	await far.run('sh', ['-c', there], {env});
}

test('a machine with the first release is told to upgrade, by commands that work', async () => {
	const near = await startApp();
	const far = await startFar(near, 'box', {cli: await buildRelease('8ebb6d8')});
	const {message} = await near.refusal('machine', 'add', 'box', 'box');
	expect(message).toContain('the Forkline on box is older than this one');

	await followAdvice(near, far, message);
	expect((await near.json('machine', 'add', 'box', 'box')).machines).toHaveLength(1);
});

test('of two machines with different protocols, each names the older as the one to upgrade', async () => {
	const old = await buildRelease('f7caed8');
	const near = await startApp({host: 'tmux', cli: old});
	const far = await addFar(near, 'box', {host: 'tmux'});
	await far.start('tax');
	const current = join(checkout, 'dist/cli.js');
	const {version} = JSON.parse(near.read(join(checkout, 'package.json')));
	async function ask(cli, ...args) {
		const {stdout} = await near.run(process.execPath, [cli, ...args, '--json'], {reject: false});
		return JSON.parse(stdout);
	}
	const commands = [
		['stop', 'box:tax'],
		['send', 'box:tax', 'Go on.'],
		['fork', 'box:tax', '--no-model'],
	];

	// This machine is upgraded first.
	const older = `box has Forkline 0.1.0, and this machine has ${version}`;
	for (const command of commands) {
		expect((await ask(current, ...command)).error).toMatchObject({
			code: 'far-version',
			message: expect.stringContaining(older),
			hint: expect.stringContaining('`npm install --global ~/forkline.tgz` on box'),
		});
	}
	expect((await ask(current, 'list', '--all-machines')).machines[0].problem).toContain(older);
	const {message} = (await ask(current, 'machine', 'add', 'box', 'box')).error;
	expect(message).toContain(older);

	await followAdvice(near, far, message);
	expect((await ask(current, 'list', '--all-machines')).sessions).toMatchObject([{name: 'tax', status: 'idle'}]);

	// Or the other is.
	for (const command of commands) {
		expect((await ask(old, ...command)).error).toMatchObject({
			code: 'far-version',
			message: expect.stringContaining(`box has Forkline ${version}, and this machine has 0.1.0`),
			hint: expect.stringContaining('upgrade Forkline on this machine'),
		});
	}
});
