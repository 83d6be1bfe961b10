import {expect, test} from 'vitest';
import {hosts, startOldestApp} from '../../support/app.js';
import {doTheMainJob} from '../../support/main-job.js';

test.each(hosts)('on %s, the main job passes on the oldest Claude Code', async host => {
	await doTheMainJob(await startOldestApp(host), host === 'tmux' ? ['C-b', 'd'] : ['C-z']);
});

test('a budget that is a share of an unknown window says once that it cannot fire', async () => {
	const app = await startOldestApp('tmux');
	await app.json('config', 'set', 'contextBudget', '25%');
	expect((await app.json('doctor')).checks).toContainEqual(
		expect.objectContaining({name: 'budget', status: 'warning'}),
	);
	await app.start('checkout');
	const terminal = await app.attach('checkout');
	await terminal.sees('contextBudget cannot fire');
	app.model.on('And again', {text: 'A second reply.'});
	await terminal.say('And again');
	await terminal.sees('A second reply.');
	await app.session('checkout', 'idle');
	expect((await terminal.text()).split('contextBudget cannot fire')).toHaveLength(2);
});
