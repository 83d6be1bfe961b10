import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {becomes, countBells} from './story.js';

const manual = ['--permission-mode', 'manual'];
const takesKeys = app =>
	eventually(async () => !(await app.tmux('list-panes', '-aF', '#{pane_input_off}')).includes('1'));

test('inside tmux, the line drops what is answered, seen by its own keys, woken or killed, and the way back holds', async () => {
	const app = await startApp({host: 'tmux'});
	await app.json('config', 'set', 'notify', 'off');
	await app.start('cart');
	const shell = ['sh', '-c', '"$@"; echo At home; read -r _', '-', process.execPath, app.cli, 'attach', 'cart'];
	const terminal = await app.terminal(['tmux', 'new-session', '-s', 'own', ...shell], {columns: 80, rows: 24});
	await terminal.sees('Back to Forkline: F12');
	const bells = await countBells(app);
	async function switchTo(name) {
		const names = (await app.tmux('list-sessions', '-F', '#S')).split('\n');
		await app.tmux(
			'switch-client',
			'-t',
			names.find(each => each.startsWith(`forkline-${name}`)),
		);
	}

	// The dialog is answered in the session, and the turn goes on.
	app.model.on('Migrate.', {tool: 'Bash', input: {command: 'touch begun; until rm go; do sleep 0.2; done 2>&-'}});
	await app.json('new', '--name=db', ...manual, 'Migrate.');
	await terminal.sees(' db needs you ');
	await becomes(app, 'db', {activity: /^Bash: touch begun/});
	await terminal.press('F9');
	await terminal.sees('touch begun', 'Back to Forkline: F12');
	await takesKeys(app);
	await terminal.press('Enter');
	await eventually(() => app.read('begun') === '');
	await switchTo('cart');
	await terminal.sees('Begin the work on cart');
	await terminal.loses('needs you');

	app.write('go', '');
	await terminal.sees(' db done ');
	await switchTo('db');
	await becomes(app, 'db', {unread: false});
	await switchTo('cart');
	await terminal.sees('Begin the work on cart');
	await terminal.loses('db done');

	app.model.rule(({last}) => last.includes('Fail.') && {status: 400, error: 'No credit'});
	await app.json('send', 'db', 'Fail.');
	await terminal.sees(' db failed ');
	const release = app.model.hold('Think.');
	await app.json('send', 'db', 'Think.');
	await terminal.loses('db failed');
	release({text: 'Thought.'});
	await terminal.sees(' db done ');

	// A dialog that is dismissed leaves nothing to read.
	app.model.rule(({last}) => last.includes('Ask.') && {tool: 'Bash', input: {command: 'touch asked'}});
	await app.json('send', 'db', 'Ask.');
	await terminal.sees(' db needs you ');
	await switchTo('db');
	await terminal.sees('touch asked', 'Do you want');
	await terminal.press('Escape');
	await terminal.sees('Interrupted');
	await switchTo('cart');
	await terminal.sees('Begin the work on cart');
	await terminal.loses('needs you');
	await becomes(app, 'db', {status: 'idle', unread: false, activity: 'Interrupted'});

	app.model.rule(({last}) => last.includes('Finish.') && {text: 'Finished.'});
	await app.json('send', 'db', 'Finish.');
	await terminal.sees(' db done ');
	const {pid} = await app.session('db');
	process.kill(pid, 'SIGKILL');
	await terminal.loses(/db done|Next: /);

	await app.start('docs');
	await terminal.sees(' docs done ');
	await app.json('rename', 'docs', 'manual');
	await terminal.sees(' manual done ');
	await terminal.press('F9');
	await terminal.sees('Begin the work on docs');
	await terminal.press('F9');
	await terminal.sees('No other session here wants you');
	await terminal.press('F12');
	await terminal.sees('At home');
	expect(bells()).toBe(0);
});

test('on the background host, a desktop notice names the others, and only while a session is attached', async () => {
	const app = await startApp({host: 'background'});
	const log = app.write(join(app.root, 'notices'), '');
	app.write(join(app.root, 'bin/notify-send'), `#!/bin/sh\necho "$3" >> ${log}\n`, {mode: 0o755});
	await app.start('cart');
	await becomes(app, 'cart', {unread: true});
	const terminal = await app.attach('cart');
	app.model.on('Add a test.', {text: 'Added.'});
	await terminal.say('Add a test.');
	await becomes(app, 'cart', {unread: false, activity: 'Added.'});

	await app.start('docs');
	await eventually(() => app.read(log) === 'docs is done\n');
	app.model.on('Migrate.', {tool: 'Bash', input: {command: 'touch migrated'}});
	await app.json('new', '--name=db', ...manual, 'Migrate.');
	await eventually(() => app.read(log).includes('db needs you'));

	await terminal.press('C-z');
	await terminal.sees('Left cart');
	await app.json('send', 'cart', 'Once more.');
	await becomes(app, 'cart', {unread: true});
	expect(app.read(log)).toBe('docs is done\ndb needs you\n');
});
