import {symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';

test("a diff has new files' text, and on request what the branch has committed; it changes nothing", async () => {
	const app = await startApp();
	const {cwd} = await app.start('spike', undefined, '--worktree=spike');
	const inWorktree = (...args) => app.git('-C', cwd, ...args);
	app.write(join(cwd, 'done.js'), 'committed work\n');
	await inWorktree('add', '.');
	await inWorktree('commit', '-m', 'Do some');
	await app.commit('later.js', 'later on main\n');
	app.write(join(cwd, 'cart.js'), 'changed\n');
	app.write(join(cwd, 'a new.js'), 'one\r\n\r\nthree\r\n');
	app.write(join(cwd, 'binary'), Buffer.from([1, 0, 0, 0, 2]));
	app.write(join(cwd, 'large'), 'x\n'.repeat(200_000));
	symlinkSync(join(app.project, 'later.js'), join(cwd, 'link'));
	const before = await inWorktree('status', '--porcelain');

	const {diff, committed} = await app.json('diff', 'spike', '--committed');
	const added = patch => patch.split('\n').filter(line => /^(new file,|\+(?!\+\+))/.test(line));
	const named = name => `new file, not added: ${name}`;
	expect(added(diff)).toEqual([
		named('a new.js'),
		'+one',
		'+',
		'+three',
		...['binary', 'large', 'link'].map(named),
		'+changed',
	]);
	expect([committed.base, added(committed.diff)]).toEqual(['main', ['+committed work']]);
	expect([await app.json('diff', 'spike'), await inWorktree('status', '--porcelain')]).toEqual([{diff}, before]);
});
