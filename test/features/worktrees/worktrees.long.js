import {existsSync, rmSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {firstLineMark} from '../../support/script.js';

test('a fork takes uncommitted changes to a worktree, and leaves the source untouched', async () => {
	const app = await startApp();
	await app.commit('old.js', 'old\n');
	await app.start('checkout');
	app.write('cart.js', 'staged\n');
	await app.git('add', 'cart.js');
	app.write('new/修 x.bin', Buffer.from([0, 1, 2]));
	symlinkSync('cart.js', join(app.project, 'link'));
	rmSync(join(app.project, 'old.js'));
	const before = await app.git('status', '--porcelain');
	const {session} = await app.json('fork', 'checkout', '--worktree', 'feature/refunds', '--with-changes', '--wait');
	expect(session.name).toBe('checkout-2');
	expect(await app.git('-C', session.cwd, 'status', '--porcelain', '--branch')).toBe(
		`## feature/refunds\n${before.replace('M  cart', ' M cart')}`,
	);
	expect([await app.git('status', '--porcelain'), await app.git('stash', 'list')]).toEqual([before, '']);
	expect((await app.model.received(firstLineMark)).last).toContain('is fresh');
	expect(await app.refusal('fork', 'checkout', '--worktree', 'main', '--with-changes')).toMatchObject({
		code: 'branch-exists',
	});
	for (const branch of ['--force', 'a..b', '@{-1}'])
		expect(await app.refusal('new', `--worktree=${branch}`)).toMatchObject({code: 'bad-branch'});
});

test('removal is asked for, is only of what Forkline made, and refuses work', async () => {
	const app = await startApp();
	await app.commit('.gitignore', '.env\nnode_modules/\n');
	const own = join(app.env.HOME, 'own');
	await app.git('worktree', 'add', '-b', 'own', own);
	expect((await app.json('new', '--worktree', 'own')).session.cwd).toBe(own);
	await app.json('stop', 'own');
	await app.json('hide', 'own');
	const {cwd} = await app.start('spike', undefined, '--worktree', 'spike');
	const refused = async target => (await app.refusal('worktree', 'remove', target, '--yes')).message;
	for (const target of ['own', 'main']) expect(await refused(target)).toContain('did not make');
	expect(await refused('spike')).toContain('is running');
	await app.json('stop', 'spike');
	for (const file of ['notes.txt', '.env']) {
		app.write(join(cwd, file), 'mine');
		expect(await refused('spike')).toContain(`unsaved work: ${file}`);
		rmSync(join(cwd, file));
	}
	await app.git('-C', cwd, 'commit', '--allow-empty', '-m', 'Try it');
	expect(await refused('spike')).toMatch(/unmerged work: \w+ Try it/);
	await app.git('merge', 'spike');
	app.write(join(cwd, 'node_modules/a.js'), '');
	expect(await app.refusal('worktree', 'remove', 'spike')).toMatchObject({code: 'not-confirmed'});
	const screen = await app.screen();
	await screen.type('W');
	await screen.sees('Remove this worktree?');
	await screen.type('y');
	await screen.sees('Removed');
	expect([cwd, own, app.project].map(existsSync)).toEqual([false, true, true]);
	expect(await app.git('branch', '--list', 'spike')).toContain('spike');
});
