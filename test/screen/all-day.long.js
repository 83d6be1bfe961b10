import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {describe, expect, test} from 'vitest';
import {hosts, startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';
import {filesUnder} from '../support/files.js';
import {firstLineMark, sampleDocument} from '../support/script.js';

const manual = ['--permission-mode', 'manual'];
const colour = /\u001b\[(\d+;)*(3\d|9\d)[;m]/;

describe.each(hosts)('on %s', host => {
	test('the preview is live and in colour, beside the branch, dirty count, last reply and diff', async () => {
		const app = await startApp({host});
		app.write('cart.js', 'a new line\n');
		await app.start('checkout');
		const screen = await app.screen({columns: 200, rows: 50});
		await screen.sees('main, 1 dirty file', 'Last reply Done.', '❯ Begin the work');
		app.model.on('go on', {text: 'A later answer.'});
		await app.json('send', 'checkout', 'go on');
		await screen.sees('● A later answer.');
		expect((await screen.text('-e')).split('\n').find(line => line.includes('auto mode on'))).toMatch(colour);
		await screen.type('D');
		await screen.sees('+a new line');
	});
});

test('it rings when a session needs the user, jumps there, and copies by OSC 52', async () => {
	const app = await startApp();
	app.model.on('Make a file', {tool: 'Bash', input: {command: 'touch made'}});
	await app.start('asker', undefined, ...manual);
	await eventually(async () => (await app.session('asker')).unread);
	const {handoff} = await app.json('handoff', 'write', 'A note.');
	const screen = await app.screen({env: {SSH_TTY: '/dev/pts/9'}});
	const outer = (...args) => app.tmux('-S', join(app.root, 'terminal'), ...args);
	await outer('set-option', '-g', 'set-clipboard', 'on');
	await screen.type('jY');
	await screen.sees('Copied the first line');
	expect(await outer('show-buffer')).toContain(`${firstLineMark} ${handoff.path}`);
	expect(await screen.format('#{window_bell_flag}')).toBe('0');
	await app.json('send', 'asker', 'Make a file');
	await eventually(async () => (await screen.format('#{window_bell_flag}')) === '1');
	await screen.type('w');
	await screen.sees('❯ ◆ asker', 'Do you want to proceed?');
	await screen.type('\u001b[<65;5;5M');
	await screen.sees('❯ ◇ main');
});

test('a desktop notice, rebound keys, NO_COLOR and ASCII', async () => {
	const app = await startApp();
	app.model.on('Make a file', {tool: 'Bash', input: {command: 'touch made'}});
	const log = join(app.root, 'notices');
	app.write(join(app.root, 'bin/notify-send'), `#!/bin/sh\necho "$@" > ${log}\n`, {mode: 0o755});
	for (const [name, value] of [
		['notify', 'desktop'],
		['glyphs', 'ascii'],
		['keys', '{"new": "j"}'],
	])
		await app.json('config', 'set', name, value);
	const screen = await app.screen({env: {NO_COLOR: '1'}, columns: 79, rows: 20});
	await screen.sees('Press j to start');
	await screen.type('jMake a file\tasker\t--permission-mode manual\r');
	expect(await screen.sees(/> ! asker +needs you/)).toMatch(/^[\n -~]+$/);
	await eventually(() => app.read(log).includes('asker needs you'));
	await screen.type('p');
	await screen.sees('Do you want to proceed?');
	expect(await screen.text('-e')).not.toMatch(/\u001b\[(\d+;)*(3[0-8]|9\d)[;m]/);
});

test('past conversations fill the first tree, and can be found and forked; one of a folder with the same encoding stays out', async () => {
	const app = await startApp({folder: 'my-shop'});
	const twin = join(app.env.HOME, 'my/shop');
	app.write(join(twin, 'file'), '');
	const trusted = Object.fromEntries([app.project, twin].map(folder => [folder, {hasTrustDialogAccepted: true}]));
	app.write(join(app.env.HOME, '.claude.json'), JSON.stringify({hasCompletedOnboarding: true, projects: trusted}));
	for (const [cwd, prompt] of [
		[app.project, 'Round the tax on quinces'],
		[twin, 'Not this project'],
	]) {
		const terminal = await app.terminal(['claude', prompt], {cwd});
		await terminal.sees('Done.');
		await terminal.say('/exit');
		await terminal.ends();
	}
	await app.run('claude', ['-p', 'A script at work']);
	await (await app.screen()).sees(/round-the-tax-on-quin\S* +ended/);
	expect((await app.json('list', '--past')).sessions).toHaveLength(1);
	const [past] = (await app.json('list', '--find', 'rnd tax')).sessions;
	await app.json('fork', past.id, '--wait');
	expect((await app.model.received('write a handoff')).all).toContain('quinces');
	expect((await app.forkline(['list', '--mermaid'])).stdout).toMatch(
		new RegExp(`^flowchart TD\n.*\n.*\n  ${past.id} -->\\|handoff\\| \\w{8}$`),
	);
});

test('after a dead tmux server the tree is whole, and one key resumes what was running, with its flags', async () => {
	const app = await startApp({host: 'tmux'});
	await app.start('kept', 'Remember the quince.', '--model', 'claude-haiku-4-5');
	await app.start('stopped');
	await app.json('stop', 'stopped');
	const {claudeSessionId} = await app.start('expired');
	await app.json('fork', 'expired', '--no-open', '--wait');
	await app.tmux('kill-server');
	for (const name of ['kept', 'expired']) await app.session(name, 'ended');
	await eventually(async () => (await app.run('claude', ['agents', '--json'])).stdout.trim() === '[]');
	rmSync(filesUnder(join(app.env.HOME, '.claude/projects')).find(path => path.endsWith(`${claudeSessionId}.jsonl`)));
	const screen = await app.screen();
	await screen.sees('2 sessions were cut off');
	await screen.type('R');
	await screen.sees('Resumed 1 session', 'transcript of "expired" is gone', 'press enter on main', /stopped +ended/);
	await app.json('send', 'kept', 'are you back', '--wait');
	expect(await app.model.received('are you back')).toMatchObject({
		model: 'claude-haiku-4-5',
		all: expect.stringContaining('quince'),
	});
});

test("the view of all projects acts on another project's sessions, and switches to it", async () => {
	const app = await startApp();
	await app.start('checkout');
	const elsewhere = join(app.env.HOME, 'elsewhere');
	app.write(join(elsewhere, 'file'), '');
	expect((await app.json('list', '--all-projects', {cwd: elsewhere})).sessions).toMatchObject([
		{name: 'checkout', project: app.project},
	]);
	const screen = await app.screen({cwd: elsewhere});
	await screen.type('4');
	await screen.sees('▸ shop', /└─✓ checkout +done/);
	await screen.type('jmfrom afar\r');
	await app.model.received('from afar');
	await screen.type('k\r');
	await screen.sees('forkline · shop · main', '┌ Sessions');
});

test('a configured agent gets the first line as one argument, and is unconfirmed, never delivered', async () => {
	const app = await startApp({host: 'tmux'});
	const log = join(app.root, 'arguments');
	const agent = app.write(join(app.root, 'agent'), `#!/bin/sh\nprintf '%s\\n' "$@" > ${log}\nexec sleep 600\n`, {
		mode: 0o755,
	});
	await app.json('config', 'set', 'agents', JSON.stringify({mine: [agent, '--ask={prompt}', '$HOME']}));
	const file = app.write('plan.md', sampleDocument);
	expect(await app.refusal('open', file, '--agent', 'nosuch')).toMatchObject({exitCode: 2});
	expect(await app.refusal('open', file, '--agent', 'mine', '--wait', '--timeout', '1')).toMatchObject({
		code: 'unconfirmed',
	});
	expect(await eventually(() => app.read(log))).toMatch(/^--ask=Read the handoff document at .*\n\$HOME\n$/);
	expect(await app.handoffs()).toMatchObject([{state: 'ready', firstLineDelivered: false, unconfirmed: true}]);
	expect((await app.refusal('send', 'plan', 'hello')).message).toContain('messages are not available');
	await (await app.screen()).sees(/plan +running/, '? unconfirmed');
	expect((await app.json('stop', 'plan')).session.status).toBe('ended');
});
