import {rmSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {startFar} from '../support/far.js';
import {configure} from '../support/far-api.js';
import {which} from '../support/programs.js';

test('a machine is checked, added, listed and removed, and its host key is always checked', async () => {
	const near = await startApp({host: 'tmux'});
	const far = await startFar(near);
	const refuse = (...args) => near.refusal('machine', 'add', ...args);
	const usage = [
		['here', 'box'],
		['a:b', 'box'],
		['--', 'box', '-V'],
		['box', 'a;b'],
	];
	for (const error of await Promise.all(usage.map(args => refuse(...args)))) expect(error.exitCode).toBe(2);

	const knownHosts = join(near.root, 'ssh/known_hosts');
	const known = near.read(knownHosts);
	configure(near, 'box', 'StrictHostKeyChecking no');
	near.write(knownHosts, '');
	expect((await refuse('box', 'box')).code).toBe('host-key-unknown');
	near.write(knownHosts, `box ${near.read(join(near.root, 'ssh/user-key.pub'))}`);
	expect((await refuse('box', 'box')).code).toBe('host-key-changed');
	near.write(knownHosts, known);

	// The commands that it prints do bring the project there.
	const odd = `it's $(a) "b" é`;
	const {message} = await refuse('box', 'box', '--path', `~/${odd}`);
	const [, here, there] = /run `(.*)` here, then `(.*)` on box/.exec(message);
	await near.run('sh', ['-c', here]);
	await far.run('sh', ['-c', there]);
	// The user's shell has expanded this `~`.
	const {machines} = await near.json('machine', 'add', 'box', 'box', '--path', join(near.env.HOME, odd));
	expect(machines).toMatchObject([{name: 'box', destination: 'box', path: join(far.env.HOME, odd)}]);
	expect((await refuse('twin', 'box')).code).toBe('already-added');
	expect((await near.json('machine', 'list')).machines).toMatchObject([{name: 'box', reachable: true, problem: null}]);

	await far.git('checkout', '--orphan', 'other');
	await far.git('commit', '-m', 'Another start');
	await far.git('branch', '-D', 'main');
	rmSync(join(far.root, 'bin/claude'));
	far.write(join(far.env.HOME, '.profile'), `PATH=${far.root}/bin\n`, {flag: 'a'});
	expect((await refuse('box', 'box', '--path', 'shop')).message).toMatch(/claude-code`.*a different repository/s);

	for (const name of ['forkline', 'node', 'tmux', 'git']) rmSync(join(far.root, 'bin', name));
	symlinkSync(which('sh'), join(far.root, 'bin/sh'));
	far.write(join(far.root, 'bin/node'), '#!/bin/sh\necho v18.19.0\n', {mode: 0o755});
	far.write(join(far.root, 'bin/dnf'), '', {mode: 0o755});
	far.write(join(far.env.HOME, '.bashrc'), `case $- in *i*) PATH=${far.root}/bin; esac\n`);
	const bare = await refuse('box', 'box', '--path', 'gone');
	const lacks = ['Node 18.19.0 is too old', 'Forkline was not', '@anthropic-ai/claude-code', 'no folder gone'];
	for (const words of [...lacks, 'sudo dnf install tmux', 'sudo dnf install git'])
		expect(bare.message).toContain(words);
	expect((await near.forkline(['machine'])).stdout).toMatch(/^box .* not reachable\n\nForkline or Node was not found/);

	expect(await near.json('machine', 'remove', 'box')).toEqual({machines: []});
	expect((await near.refusal('machine', 'remove', 'box')).code).toBe('not-found');
});
