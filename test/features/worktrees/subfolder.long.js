import {existsSync, renameSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';

test('sessions start in the same subfolder of a worktree, and a refusal leaves no worktree', async () => {
	const app = await startApp();
	await app.commit('apps/web/page.js', 'page\n');
	const cwd = join(app.project, 'apps/web');
	const {session} = await app.json('new', '--name=web', '--worktree=one', 'Begin.', {cwd});
	expect(session.cwd).toBe(`${app.project}.worktrees/one/apps/web`);
	await app.session('web', 'idle');
	const forked = await app.json('fork', 'web', '--worktree=two', '--no-model', '--wait');
	expect(forked.session.cwd).toBe(`${app.project}.worktrees/two/apps/web`);

	const brokenTmux = app.write(join(app.root, 'broken/tmux'), '#!/bin/sh\n[ "$1" = -V ] && echo "tmux 3.4"\n', {
		mode: 0o755,
	});
	const env = {PATH: `${join(brokenTmux, '..')}:${app.env.PATH}`, FORKLINE_HOST: 'tmux'};
	await app.refusal('new', '--worktree=three', {env});
	renameSync(join(app.project, '.forkline'), join(app.root, 'elsewhere'));
	symlinkSync(join(app.root, 'elsewhere'), join(app.project, '.forkline'));
	expect(await app.refusal('fork', 'web', '--worktree=three', '--no-model')).toMatchObject({code: 'symlink'});
	expect([existsSync(`${app.project}.worktrees/three`), await app.git('branch', '--list', 'three')]).toEqual([
		false,
		'',
	]);
});
