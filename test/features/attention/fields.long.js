import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {becomes} from './story.js';

const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;

const usageBecomes = (app, name, wanted) =>
	eventually(
		async () => expect((await app.session(name)).usage).toMatchObject(wanted) ?? true,
		async () => `${JSON.stringify(wanted)} in ${JSON.stringify((await app.session(name)).usage)}`,
	);

test('a session says what it does, what it said and what it used, through a kill, a resume and a branch', async () => {
	const app = await startApp({host: 'tmux'});
	const subagent = {tool: 'Agent', input: {description: 'Look', prompt: 'Look around.', run_in_background: false}};
	const question = {text: 'I rounded the **tax**.\n\nHalf-up or half-even?\n\n1. Half-up\n2. Half-even'};
	app.model.rule(({last}) => last.includes('Round the tax.') && {text: 'First a look.', ...subagent});
	app.model.rule(({last}) => last.includes('Look around.') && {text: 'It is a cart.'});
	app.model.rule(({last}) => last.includes('It is a cart.') && question);
	await app.start('tax', 'Round the tax.', '--permission-mode', 'manual', '--claude-arg=--allowedTools=Bash,Agent');
	await becomes(app, 'tax', {unread: true, activity: 'Half-up or half-even?', error: null});
	const calls = app.model.requests.length;
	await usageBecomes(app, 'tax', {input: 100 * calls, output: 10 * calls, costUsd: null});
	expect((await app.forkline(['list'])).stdout).toMatch(/tax .* asked you .*Half-up or half-even\?/);
	expect((await app.json('seen', 'tax')).session.unread).toBe(false);

	app.model.on('Run the tests.', {tool: 'Bash', input: {command: `tail -f cart.js # ${token}`}});
	const screen = await app.screen({columns: 200, rows: 50});
	await app.json('send', 'tax', 'Run the tests.');
	await screen.sees(/tax +working +Bash: tail/);
	await screen.close();
	const {pid} = await becomes(app, 'tax', {status: 'working', activity: 'Bash: tail -f cart.js # [redacted token]'});
	process.kill(pid, 'SIGKILL');
	await becomes(app, 'tax', {status: 'ended', interrupted: true, unread: false, activity: /^Bash: tail/});
	await app.json('resume', 'tax');
	await becomes(app, 'tax', {status: 'idle', interrupted: true});

	app.model.rule(({last}) => last.includes('Try again.') && {status: 400, error: 'The balance is too low'});
	await app.json('send', 'tax', 'Try again.');
	const failed = await becomes(app, 'tax', {unread: true, interrupted: false, activity: /balance is too low/});
	await usageBecomes(app, 'tax', {input: 100 * (calls + 1)});
	process.kill(failed.pid, 'SIGKILL');
	await becomes(app, 'tax', {status: 'ended', unread: true, interrupted: false, error: /balance is too low/});

	await app.json('resume', 'tax');
	await becomes(app, 'tax', {status: 'idle', unread: true, error: /balance/});
	const terminal = await app.attach('tax');
	await becomes(app, 'tax', {unread: false, error: null});
	app.model.rule(({last}) => last.includes('Go on.') && {text: 'Gone on.'});
	await terminal.say('Go on.');
	await becomes(app, 'tax', {activity: 'Gone on.', unread: false});
	await usageBecomes(app, 'tax', {input: 100 * (calls + 2)});

	await terminal.say('/branch');
	await app.session('tax', 'ended');
	app.model.rule(({last}) => last.includes('Go further.') && {text: 'Gone further.'});
	await terminal.say('Go further.');
	const {name} = (await app.sessions()).find(({source}) => source?.via === 'branch');
	await usageBecomes(app, name, {input: 100, output: 10});
	await usageBecomes(app, 'tax', {input: 100 * (calls + 2)});
});

test.each(['tmux', 'background'])('on %s, a stop marks it read, and a resume counts nothing twice', async host => {
	const app = await startApp({host});
	await app.start('docs');
	await becomes(app, 'docs', {unread: true, activity: 'Done.'});
	const stopped = (await app.json('stop', 'docs')).session;
	expect(stopped).toMatchObject({unread: false, interrupted: false, activity: 'Done.', usage: {input: 100}});
	expect(stopped.usage.costUsd).toBeGreaterThan(0);

	await app.json('resume', 'docs');
	await app.json('send', 'docs', 'Once more.');
	await becomes(app, 'docs', {unread: true});
	await usageBecomes(app, 'docs', {input: 200, output: 20, costUsd: null});
	const again = (await app.json('stop', 'docs')).session;
	expect(again.usage.costUsd).toBeGreaterThan(1.5 * stopped.usage.costUsd);
});
