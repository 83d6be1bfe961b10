import {join} from 'node:path';
import {expect, test} from 'vitest';
import {tryLock} from '../../../source/system/lock.js';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {becomes, countBells, statusLine} from './story.js';

test('while attached, the status line names who else wants the user, the bell rings, and one key goes there', async () => {
	const app = await startApp({host: 'tmux'});
	const api = join(app.env.HOME, 'api');
	app.write(join(api, 'README.md'), '');
	const projects = Object.fromEntries([app.project, api].map(path => [path, {hasTrustDialogAccepted: true}]));
	app.write(join(app.env.HOME, '.claude.json'), JSON.stringify({hasCompletedOnboarding: true, projects}));
	const odd = '#[x]#{a},%H';
	await app.start('cart');
	// A start that is slow wants the user too, so these come before the bells are counted.
	await app.json('new', '--name=db', '--permission-mode', 'manual', {cwd: api});
	await app.json('new', `--name=${odd}`);
	await becomes(app, 'db', {status: 'idle'}, {cwd: api});
	await becomes(app, odd, {status: 'idle'});
	await becomes(app, 'cart', {unread: true, activity: 'Done.'});
	const terminal = await app.terminal([process.execPath, app.cli, 'attach', 'cart'], {columns: 80, rows: 24});
	await terminal.sees('Back to Forkline: F12');
	const bells = await countBells(app);
	expect(await statusLine(terminal)).not.toContain('Next');

	// A turn that ends in sight is seen.
	app.model.on('Add a test.', {text: 'Added. It passes.'});
	await app.json('send', 'cart', 'Add a test.');
	await becomes(app, 'cart', {unread: false, activity: 'Added. It passes.'});

	app.model.on('Migrate.', {tool: 'Bash', input: {command: 'touch migrated'}}, {text: 'Migrated.'});
	await app.json('send', 'db', 'Migrate.', {cwd: api});
	await terminal.sees(/ api\/db needs you +Next: ctrl\+q n {2}Back: ctrl\+q q/);
	await eventually(() => bells() === 1);
	await app.json('send', odd, 'Say hello.');
	await terminal.sees(` api/db needs you  ${odd} done `);
	await eventually(() => bells() === 2);

	// Keys that are typed on the way, and until there is a pause, answer nothing.
	// The step cannot end without this lock, so the keys come on the way however slow this test is.
	const release = await eventually(() => tryLock(join(app.state, 'locks', 'announced')));
	const pressedAt = performance.now();
	await terminal.press('F9');
	await terminal.sees('touch migrated');
	await terminal.press('1', 'Enter');
	release();
	await terminal.sees(`shop/${odd} done`);
	await eventually(async () => !(await app.tmux('list-panes', '-aF', '#{pane_input_off}')).includes('1'));
	expect(performance.now() - pressedAt).toBeGreaterThan(700);
	expect((await app.json('list', {cwd: api})).sessions[0].status).toBe('waiting');

	await terminal.press('F9');
	await terminal.sees('Say hello.', / api\/db needs you +Next: ctrl\+q n/);
	await becomes(app, odd, {unread: false});
	await app.json('stop', 'db', {cwd: api});
	await terminal.loses(/needs you|Next: /);
	await terminal.press('F12');
	await terminal.sees('Left cart');
	expect(bells()).toBe(2);
});
