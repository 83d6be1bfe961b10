import {existsSync} from 'node:fs';
import {expect, test} from 'vitest';
import {startApp, startOldestApp} from '../../support/app.js';
import {addFar} from '../../support/far.js';
import {startForge, takePushes} from '../../support/forge.js';

const pressOn =
	screen =>
	async (keys, ...wanted) => {
		await screen.type(keys);
		await screen.sees(...wanted);
	};

test('comments outlive the screen, follow their code, can be changed, and leave the repository as it was', async () => {
	const app = await startApp({host: 'tmux'});
	await app.start('cart');
	app.write('cart.js', 'export const total = items => sum(items);\n');
	app.write('tax.js', 'export const rate = 0.2;\n');
	const objects = await app.git('count-objects');
	const first = await app.screen({columns: 80, rows: 24});
	let press = pressOn(first);
	await press('D', 'Changes of cart');
	await press('c', 'Go to a line of code first');
	await press('}jcWhy drop this?\r', /1 -export const total.*\n.*│ Why drop this\?/);
	await press('f', 'Files');
	await press('j\rjjcToo high.\r', '2 comments', 'Saved the comment');
	await first.type('qq');
	await first.ends();

	app.write('tax.js', '// VAT\n\nexport const rate = 0.2;\n');
	press = pressOn(await app.screen({columns: 80, rows: 24}));
	await press('D', /3 \+export const rate.*\n.*│ Too high\./, /1 -export const total.*\n.*│ Why drop this\?/);
	await press('}jjx', '1 comment', 'Deleted the comment');
	await press('Gkc\u007f, by half.\r', '│ Too high, by half.');
	app.model.on('Read my comments', ({last}) => ({tool: 'Read', input: {file_path: /\/\S+\.md/.exec(last)[0]}}));
	await press('S', '1 comment: delivered');
	const {result} = await app.model.received(request => request.result?.includes('Too high'));
	expect(result).toMatch(/## tax\.js:3\n.*Too high, by half\./s);
	expect(result).not.toContain('Why drop');
	await press('S', 'you have made no comments');
	expect([await app.git('count-objects'), await app.git('status', '--porcelain')]).toEqual([
		objects,
		' M cart.js\n?? tax.js',
	]);

	await app.json('stop', 'cart');
	await app.json('forget', 'cart', '--yes');
	expect((await app.run('grep', ['-rl', 'Too high', app.state], {reject: false})).stdout).toBe('');
});

test('a line and a review reach a session on another machine as the user', async () => {
	const app = await startApp({host: 'tmux'});
	const far = await addFar(app);
	await far.start('cart');
	await app.json('send', 'box:cart', '--as-user', '--wait', 'Use a mutex.');
	expect((await far.model.received('Use a mutex.')).last).not.toContain('Forkline message');
	far.write('tax.js', 'export const rate = 0.2;\n');
	const screen = await app.screen();
	await screen.sees('box:cart');
	await screen.loses('onnecting');
	const press = pressOn(screen);
	await press('D', 'Changes of box:cart');
	await press('}jcToo high.\r', 'Saved the comment');
	await press('S', '1 comment: delivered');
	expect((await far.json('handoff', 'draft', 'cart')).document).toContain('(tax.js:1):\n> Too high.');
});

test('with no mod, the form says first that a line is only a notification, and offers to attach', async () => {
	const app = await startOldestApp('tmux');
	await app.start('cart');
	expect((await app.refusal('send', 'cart', '--as-user', 'Yes.')).code).toBe('no-lines');
	const press = pressOn(await app.screen());
	await press('m', 'only a notification', 'ctrl+o attach instead');
	await press('Carry on.\r', 'cart: delivered');
	await app.model.received('Forkline message');
	await press('m\u000f', 'Claude Code');
});

test('L asks the session to commit, and deletes a branch that was squashed on the forge', async () => {
	const app = await startApp({host: 'tmux'});
	const forge = await startForge(app);
	await takePushes(app);
	const {cwd} = await app.start('tax', 'Begin.', '--worktree=tax');
	const git = (...args) => app.git('-C', cwd, ...args);
	app.write(`${cwd}/tax.js`, 'export const rate = 0.2;\n');
	const press = pressOn(await app.screen({columns: 80, rows: 24}));
	await press('L', 'new tax.js');
	await press('a', 'tax: delivered', /tax +done/);
	await app.model.received('Commit your uncommitted work');
	await git('add', '.');
	await git('commit', '-m', 'Add tax');
	forge.pulls = [
		{number: 1, headRefName: 'tax', state: 'MERGED', headRefOid: await git('rev-parse', 'HEAD~'), checks: []},
	];
	await press('L', 'Land tax?');
	forge.pulls[0].headRefOid = await git('rev-parse', 'HEAD');
	await press('nL', 'Delete tax and its worktree?', 'Stops tax');
	await press('y', 'Deleted tax');
	expect([existsSync(cwd), await app.git('branch', '--list', 'tax')]).toEqual([false, '']);
});
