import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {scribeMark} from '../support/script.js';

test('start, mark and message, fork for review, open a shell and add a project, all from the screen', async () => {
	const app = await startApp({host: 'tmux'});
	await app.start('docs');
	const screen = await app.screen({columns: 80, rows: 24, env: {SHELL: '/bin/sh'}});
	await screen.type('n');
	await screen.sees('New session');
	await screen.type('Plan refunds.');
	await screen.sees('Plan refunds.');
	await screen.press('C-j');
	await screen.type('Use whole cents.\tcheckout');
	await screen.sees(/docs +\w+[\s\S]*Plan refunds\. +│\n│ +Use whole cents\./);
	await screen.type('\r');
	await app.model.received('Plan refunds.\nUse whole cents.');
	await screen.sees('Started checkout');

	await screen.type('*j*');
	await screen.sees('2 marked');
	await screen.type('mthe freeze is at five\r');
	await screen.sees('Message to docs: delivered', 'Message to checkout: delivered');
	expect((await app.json('messages')).messages).toMatchObject([{state: 'delivered'}, {state: 'delivered'}]);

	app.model.on(scribeMark, {status: 400, error: 'Credit balance too low'});
	await screen.type('f\u0012\u0018');
	await screen.sees('waits for my review', 'stops once the new one runs', 'Last reply Done.');
	await screen.type('\r');
	await screen.sees(/The fork of \w+ failed/, 'Press o to go on');

	await screen.type('g!');
	await screen.sees('Type exit to go back');
	await screen.type('pwd > here; exit 3\r');
	await screen.sees('┌ Sessions');
	expect(app.read('here').trim()).toBe(app.project);

	app.write(join(app.env.HOME, 'api/file'), '');
	await screen.type('+~/ap\r');
	await screen.sees('there is no folder');
	await screen.type('i\r');
	await screen.sees('forkline · api', 'No sessions yet');

	// These keys are in the terminal before the next launch has drawn anything.
	const script = 'read -r _; exec "$@"';
	const later = await app.terminal(['sh', '-c', script, '-', process.execPath, app.cli]);
	await later.type('\rf\u0018');
	await later.sees(/waits for my review +as last time/, 'keeps running');
});
