import {cpSync, existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {ensureProgram} from '../../support/programs.js';
import {checkout} from '../../support/world.js';

/** A script that says that it runs, and then waits until the file `gate` is there. */
const waitAt = gate => `echo "fetching packages"; touch '${gate}.reached'; until [ -e '${gate}' ]; do sleep 0.1; done`;

async function reach(gate) {
	await eventually(() => existsSync(`${gate}.reached`));
	rmSync(`${gate}.reached`);
}

/** A landing that was cut off holds its lock until its process has ended, and another one does not wait for that. */
const mayLandAgain = app =>
	eventually(async () => (await app.refusal('worktree', 'land', 'spike')).code === 'not-confirmed');

const chooseSetup = (app, script) =>
	app.json('config', 'set', 'worktreeSetup', JSON.stringify({[app.project]: ['sh', '-c', script]}));

test("a new worktree gets the same files as one of Claude's own", async () => {
	const app = await startApp();
	await app.commit('.gitignore', '.env\n*.local\nnode_modules/\nconfig/\nbuild/\n');
	await app.commit(
		'.worktreeinclude',
		'# secrets\r\n.env\r\n*.local\r\n!not.local\r\nloose.txt\r\nconfig/\r\nbuild/key\r\n',
	);
	await app.commit('api/index.js', '');
	const files = ['.env', 'api/.env', 'a.local', 'not.local', 'loose.txt', 'config/a/b', 'build/key', 'build/other'];
	for (const file of [...files, 'node_modules/x/.env']) app.write(file, file);
	await app.run('ln', ['-s', '.env', 'link.local']);
	const {cwd} = await app.start('ours', undefined, '--worktree=ours');
	await app.run('claude', ['--print', '--worktree', 'theirs', 'Begin.']);
	const listLoose = folder => app.git('-C', folder, 'ls-files', '--others');
	expect(await listLoose(cwd)).toBe('.env\na.local\napi/.env\nbuild/key\nconfig/a/b');
	expect(await listLoose(join(app.project, '.claude/worktrees/theirs'))).toBe(await listLoose(cwd));
});

test('a set-up shows its progress and its failure, and runs again after any interruption', async () => {
	const app = await startApp({host: 'tmux'});
	const gate = join(app.root, 'gate');
	const worktree = `${app.project}.worktrees/spike`;
	await chooseSetup(app, `${waitAt(gate)}; touch '${gate}.done'`);
	const shell = await app.terminal([process.execPath, app.cli, 'new', '--worktree=spike']);
	await shell.sees(/Setting up spike, \d+ s: fetching packages/);
	await reach(gate);
	expect(await app.refusal('new', '--worktree=spike')).toMatchObject({code: 'busy'});
	await shell.press('C-c');
	await eventually(async () => (await shell.text('-S', '-50')).includes('the set-up was interrupted'));
	expect([existsSync(worktree), await app.git('branch', '--list', 'spike')]).toEqual([false, '']);

	const killed = app.forkline(['new', '--worktree=spike']);
	await reach(gate);
	killed.kill('SIGKILL');
	await killed;
	app.write(gate, '');
	await eventually(() => existsSync(`${gate}.done`));
	await app.start('spike', undefined, '--worktree=spike');
	await reach(gate);
	await app.json('fork', 'spike', '--worktree=forked', '--no-model', '--no-open');
	await reach(gate);

	rmSync(gate);
	await chooseSetup(app, `${waitAt(gate)}; seq 1 20; echo "no such package"; exit 1`);
	const screen = await app.screen({columns: 80, rows: 24});
	await screen.type('n');
	await screen.sees('Worktree');
	await screen.type('\t\t\tthird');
	await screen.sees('third');
	await screen.press('Enter');
	await screen.sees(/Setting up third, \d+ s: fetching packages/);
	await screen.type('2');
	await screen.sees(/Setting up third/, /Handoffs/);
	app.write(gate, '');
	await screen.sees('exited with code', /no\W+such\W+package/);
	expect(existsSync(`${app.project}.worktrees/third`)).toBe(false);
});

test('at a shell, a landing refuses a working session, survives interruptions, asks, and offers to tell of a conflict', async () => {
	const app = await startApp({host: 'tmux'});
	const {cwd} = await app.start('spike', undefined, '--worktree=spike');
	app.write(join(cwd, 'cart.js'), 'theirs\n');
	await app.git('-C', cwd, 'commit', '--all', '-m', 'Count the total');
	const release = app.model.hold('Think on.');
	await app.json('send', 'spike', 'Think on.');
	await app.session('spike', 'working');
	expect(await app.refusal('worktree', 'land', 'spike', '--yes')).toMatchObject({code: 'in-use'});
	release();
	await app.session('spike', 'idle');
	expect(await app.refusal('worktree', 'land', 'spike')).toMatchObject({code: 'not-confirmed'});

	await app.commit('cart.js', 'ours\n');
	const landAtShell = () =>
		app.terminal(['sh', '-c', '"$@"; read end', 'sh', process.execPath, app.cli, 'worktree', 'land', 'spike']);
	expect(await app.refusal('worktree', 'land', 'spike', '--yes')).toMatchObject({
		code: 'conflict',
		hint: expect.stringContaining('forkline send spike'),
	});
	const telling = await landAtShell();
	await telling.sees('Send it?');
	await telling.type('y\r');
	await telling.sees('is queued');
	await app.model.received('spike conflicts with main in cart.js.');
	await app.session('spike', 'idle');
	await app.git('reset', '--hard', 'HEAD^');
	const start = await app.commit('other.js', '');

	const gate = join(app.root, 'gate');
	const hook = app.write('.git/hooks/commit-msg', `#!/bin/sh\necho $PPID > '${gate}.pid'; ${waitAt(gate)}`, {
		mode: 0o755,
	});
	const describeBase = async () => [
		await app.git('rev-parse', 'HEAD'),
		// A plain status locks the index, which would fail the git that is taking the merge back.
		await app.git('--no-optional-locks', 'status', '--porcelain'),
		existsSync(join(app.project, '.git/MERGE_HEAD')),
	];
	for (const flags of [[], ['--squash']]) {
		const landing = app.forkline(['worktree', 'land', 'spike', '--yes', ...flags]);
		await reach(gate);
		landing.kill('SIGINT');
		expect((await landing).stderr).toContain('it was interrupted');
		expect(await describeBase()).toEqual([start, '', false]);
	}

	app.write('.git/hooks/pre-merge-commit', '#!/bin/sh\nseq 1 20; echo "lint says no"; exit 1', {mode: 0o755});
	const screen = await app.screen({columns: 80, rows: 24});
	await screen.type('L');
	await screen.sees('Land spike?');
	await screen.type('y');
	await screen.sees('The landing failed', 'lint says no');
	rmSync(join(app.project, '.git/hooks/pre-merge-commit'));
	await screen.type('\rL');
	await screen.sees('Land spike?');
	await screen.type('y');
	await reach(gate);
	await screen.close();
	await eventually(async () => (await describeBase()).join() === [start, '', false].join());
	await mayLandAgain(app);

	const killed = app.forkline(['worktree', 'land', 'spike', '--yes']);
	await reach(gate);
	killed.kill('SIGKILL');
	await killed;
	expect(await app.refusal('worktree', 'land', 'spike', '--yes')).toMatchObject({code: 'busy'});
	process.kill(-Number(app.read(`${gate}.pid`)), 'SIGKILL');
	rmSync(hook);
	await mayLandAgain(app);
	expect(await describeBase()).toEqual([start, '', false]);

	const shell = await landAtShell();
	await shell.sees('Merge spike into main?', 'Count the total');
	await shell.type('y\r');
	await shell.sees('stopped spike; removed its worktree');
	expect([existsSync(cwd), app.read('cart.js')]).toEqual([false, 'theirs\n']);
});

test('what goes is named at a shell and on the screen, and nothing is lost to a yes or to a closed terminal', async () => {
	const app = await startApp({host: 'tmux'});
	await app.commit('.gitignore', 'node_modules/\nbuild/\ndist/\n');
	const {cwd} = await app.start('spike', undefined, '--worktree=spike');
	await app.json('stop', 'spike');
	cpSync(join(checkout, 'node_modules/zod'), join(cwd, 'node_modules/zod'), {recursive: true});
	app.write(join(cwd, 'build/out.js'), '');
	const atShell = (...args) => app.terminal(['sh', '-c', '"$@"; read end', 'sh', process.execPath, app.cli, ...args]);
	const named = 'Deletes what git ignores there: build/, node_modules/';

	const removal = await atShell('worktree', 'remove', 'spike');
	await removal.sees(named, '[y/N]');
	const database = app.write(join(cwd, 'build/dev.sqlite'), '');
	await removal.type('y\r');
	await removal.sees('build/dev.sqlite');
	rmSync(database);
	const screen = await app.screen({columns: 80, rows: 24});
	await screen.type('W');
	await screen.sees('Remove this worktree?', named);
	app.write(join(cwd, 'dist/report.html'), '');
	await screen.type('y');
	await screen.sees(/has\s+gained\s+dist/);

	app.write(join(cwd, 'cart.js'), 'theirs\n');
	await app.git('-C', cwd, 'commit', '--all', '-m', 'Count the total');
	await app.commit('other.js', '');
	const gate = join(app.root, 'gate');
	const hook = app.write('.git/hooks/pre-merge-commit', `#!/bin/sh\n${waitAt(gate)}`, {mode: 0o755});
	const editThenClose = async (terminal, edit) => {
		await reach(gate);
		app.write('cart.js', edit);
		await terminal.close();
		await eventually(() => app.read('cart.js') !== edit && !existsSync(join(app.project, '.git/forkline-merge.json')));
		expect([await app.git('show', 'stash:cart.js'), await app.git('status', '--porcelain')]).toEqual([edit, '']);
		await mayLandAgain(app);
	};
	await screen.type('L');
	await screen.sees('Land spike?', 'build/, dist/, node_modules/');
	await screen.type('y');
	await editThenClose(screen, 'typed while the screen landed');
	await editThenClose(await atShell('worktree', 'land', 'spike', '--yes'), 'typed while the shell landed');

	rmSync(hook);
	const landing = await atShell('worktree', 'land', 'spike');
	await landing.sees('build/, dist/, node_modules/', 'Merge spike into main?');
	await landing.type('y\r');
	await landing.sees('removed its worktree');
	expect(existsSync(cwd)).toBe(false);
});

test('a landing does not stop a session that has a draft in its prompt', async () => {
	const app = await startApp({host: 'tmux'});
	const {cwd} = await app.start('spike', undefined, '--worktree=spike');
	await app.git('-C', cwd, 'commit', '--allow-empty', '-m', 'Try it');
	const terminal = await app.attach('spike');
	await terminal.type('half a thought');
	await terminal.sees('half a thought');
	expect(await app.refusal('worktree', 'land', 'spike', '--yes')).toMatchObject({code: 'has-draft'});
	expect(await app.json('worktree', 'land', 'spike', '--yes', '--keep')).toMatchObject({stopped: []});
});

test("at a shell, git may ask for the passphrase of the user's signing key", async () => {
	ensureProgram('ssh-keygen', 'openssh-client');
	const app = await startApp({host: 'tmux'});
	const {cwd} = await app.start('spike', undefined, '--worktree=spike');
	await app.json('stop', 'spike');
	await app.git('-C', cwd, 'commit', '--allow-empty', '-m', 'Try it');
	await app.commit('other.js', '');
	const key = join(app.root, 'signing');
	await app.run('ssh-keygen', ['-q', '-t', 'ed25519', '-N', 'open sesame', '-f', key]);
	const signing = app.write(`${key}.config`, `[commit]\ngpgSign\n[gpg]\nformat = ssh\n[user]\nsigningKey = ${key}\n`);
	await app.git('config', '--global', 'includeIf.onbranch:main.path', signing);
	expect(await app.refusal('worktree', 'land', 'spike', '--yes')).toMatchObject({code: 'land-failed'});
	const command = [process.execPath, app.cli, 'worktree', 'land', 'spike', '--yes'];
	const shell = await app.terminal(['sh', '-c', '"$@"; read end', 'sh', ...command]);
	await shell.sees('Enter passphrase');
	await shell.type('open sesame\r');
	await shell.sees('removed its worktree');
	expect(await app.git('cat-file', 'commit', 'main')).toContain('BEGIN SSH SIGNATURE');
});

test('a conflict that only the real merge finds can be told to the session too', async () => {
	const app = await startApp({host: 'tmux'});
	await app.commit('.gitattributes', 'cart.js merge=join\n');
	await app.git('config', 'merge.join.driver', 'false');
	const {cwd} = await app.start('spike', undefined, '--worktree=spike');
	app.write(join(cwd, 'cart.js'), 'theirs\n');
	await app.git('-C', cwd, 'commit', '--all', '-m', 'Count the total');
	await app.commit('cart.js', 'ours\n');
	expect(await app.refusal('worktree', 'land', 'spike', '--yes')).toMatchObject({
		code: 'conflict',
		hint: expect.stringContaining('forkline send spike'),
	});
	const screen = await app.screen({columns: 80, rows: 24});
	await screen.type('L');
	await screen.sees('Land spike?', 'If git cannot merge these');
	await screen.type('y');
	await screen.sees('spike conflicts with main in 1 file', 'Tell spike?');
	await screen.type('y');
	await app.model.received('spike conflicts with main in cart.js.');
	expect([await app.git('status', '--porcelain'), await app.git('stash', 'list')]).toEqual(['', '']);
});
