import {existsSync, renameSync} from 'node:fs';
import {join} from 'node:path';
import {setImmediate} from 'node:timers/promises';
import {expect, test} from 'vitest';
import {listLive, readWantRecord} from '../../../source/features/attention/live.js';
import {notifyWhenAway} from '../../../source/features/attention/notify-command.js';
import {requestsFolder} from '../../../source/model/requests/request.js';
import {openProject} from '../../../source/store/project.js';
import {addAccount} from '../../support/accounts.js';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {useEnvironment} from '../../support/far-api.js';
import {firstLineMark, scribeMark} from '../../support/script.js';
import {plantedToken} from '../../support/transcripts.js';

test('notifyCommand gets redacted JSON once for each want, with no shell, and waits while the user is at the screen', async () => {
	const app = await startApp({host: 'tmux'});
	const file = join(app.root, 'told $(touch ran)');
	await app.json('config', 'set', 'notifyCommand', JSON.stringify(['tee', '-a', file]));
	const readTold = () => (existsSync(file) ? app.read(file).trim().split('\n').map(JSON.parse) : []);
	app.model.on('Deploy.', {text: `Shall I use ${plantedToken}?`});
	await app.start('cart', 'Deploy.');
	await eventually(() => readTold().length === 1);
	expect(readTold()).toMatchObject([
		{title: 'cart asked you', project: 'shop', text: expect.stringMatching(/^Shall I use \[redacted/)},
	]);

	const screen = await app.screen();
	await screen.sees('asked you');
	await screen.type('mNo.\r');
	await screen.sees(/cart +done/);
	await screen.type('z');
	await screen.sees(/cart +idle/);
	await screen.type('q');
	await screen.ends();
	app.model.on('Clean up.', {tool: 'Bash', input: {command: 'mkdir old'}});
	await app.json('new', '--name=docs', '--permission-mode=manual', 'Clean up.');
	await eventually(() => readTold().length > 1);
	expect(
		readTold()
			.map(({title, text}) => `${title}: ${text}`)
			.slice(1),
	).toEqual(['docs needs you: Bash: mkdir old']);
});

test('notifyCommand is told what a dialog asks, though its request comes after its status', async () => {
	const app = await startApp({host: 'tmux'});
	app.model.on('Clean up.', {tool: 'Bash', input: {command: 'mkdir old'}});
	await app.json('new', '--name=docs', '--permission-mode=manual', 'Clean up.');
	await eventually(async () => (await app.session('docs')).activity === 'Bash: mkdir old');
	const file = join(app.root, 'told');
	await app.json('config', 'set', 'notifyCommand', JSON.stringify(['tee', file]));
	useEnvironment(app.env);
	const project = openProject(app.project);
	const requests = requestsFolder(project.store);

	renameSync(requests, `${requests}-late`);
	const told = notifyWhenAway(project, readWantRecord({...listLive(project)[0], want: 'needs you'}));
	await setImmediate();
	renameSync(`${requests}-late`, requests);
	await told;
	expect(JSON.parse(app.read(file)).text).toBe('Bash: mkdir old');
});

test('at a usage limit, the row says when it resets, and f goes on under another account with no model', async () => {
	const app = await startApp({host: 'tmux', subscription: true});
	const work = await addAccount(app);
	app.write(join(work.home, '.credentials.json'), app.read(join(app.env.HOME, '.claude/.credentials.json')), {
		mode: 0o600,
	});
	await app.json('new', '--name=other', 'Begin.', {env: work.env});
	await work.model.received('Begin.');
	const headers = {
		'anthropic-ratelimit-unified-status': 'rejected',
		'anthropic-ratelimit-unified-representative-claim': 'five_hour',
		'anthropic-ratelimit-unified-reset': String(Math.floor(Date.now() / 1000) + 7200),
	};
	app.model.on('Add refunds.', {status: 429, error: 'limit', headers});
	await app.json('new', '--name=cart', 'Add refunds.');
	const screen = await app.screen();
	await screen.sees(/❯ . cart .*Resets .*\d[ap]m.*: f for/);
	await screen.type('f');
	await screen.sees('claude-work');
	await screen.type('\r');
	await work.model.received(firstLineMark);
	expect(app.model.requests.filter(({all}) => all.includes(scribeMark) || all.includes(firstLineMark))).toEqual([]);
});
