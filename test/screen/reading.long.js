import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';

test('a conversation that only Forkline still holds is read, and a match in a handoff opens its document', async () => {
	const app = await startApp({host: 'tmux'});
	app.write('check.js', 'console.log("rounding", "is off by", 3); process.exit(1);\n');
	app.model.on('Check the totals', {tool: 'Bash', input: {command: 'node check.js'}}, {text: 'It fails.'});
	await app.start('checkout', 'Check the totals.', '--permission-mode=manual', '--claude-arg=--allowedTools=Bash');
	const isUnread = async () => (await app.session('checkout')).unread;
	await eventually(isUnread);
	await app.json('read', 'checkout', {env: {CLAUDECODE: '1'}});
	expect(await isUnread()).toBe(true);
	await app.json('read', 'checkout');
	expect(await isUnread()).toBe(false);

	const {handoff} = await app.json('fork', 'checkout', '--task', 'refunds', '--no-open', '--wait');
	await app.json('stop', 'checkout');
	rmSync(join(app.env.HOME, '.claude/projects'), {recursive: true});

	const screen = await app.screen({columns: 200, rows: 50});
	await screen.type('/check');
	await screen.sees(/checkout +turn 1/);
	await screen.type('\t\r');
	await screen.sees('$ node check.js', 'rounding is off by 3', 'The transcript is gone', 'r resume');
	await screen.type('q');
	await screen.sees('Said in this project');
	await screen.press('C-u');
	await screen.type('floats drifted');
	await screen.sees(/❯ refunds +handoff/);
	await screen.type('\r');
	await screen.sees('Verdict: fresh', 'because floats drifted', 'esc matches');
	await screen.type('q');
	await screen.sees(/❯ refunds +handoff/);
	await screen.press('Escape');
	await screen.loses('Said in this project');

	await screen.type('2');
	await screen.sees(/Verdict +fresh/, 'because floats drifted');
	await screen.type('oo');
	expect((await app.handoff(handoff.id, 'consumed')).receivers).toHaveLength(1);
	await screen.sees('Opened refunds');
});
