import {appendFileSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {filesUnder, storeOf} from '../support/files.js';
import {sampleDocument} from '../support/script.js';

test('wrong usage exits with 2, and --json holds one object', async () => {
	const app = await startApp({git: false});
	for (const args of [
		['nosuch'],
		['send'],
		['list', '--nosuch'],
		['archive'],
		['send', 'a', 'b', '--timeout', 'x'],
		['new', '--claude-arg=--resume'],
	]) {
		expect(await app.refusal(...args)).toEqual({
			code: 'usage',
			message: expect.any(String),
			hint: expect.any(String),
			exitCode: 2,
		});
	}
	expect(await app.refusal('stop', 'nobody')).toMatchObject({code: 'not-found', exitCode: 1});
	expect((await app.forkline(['--version'])).stdout).toMatch(/^\d+\.\d+\.\d+$/);
	expect(await app.forkline(['fork', '--help'])).toMatchObject({
		exitCode: 0,
		stdout: expect.stringContaining('--stop-source'),
	});
	expect((await app.forkline(['list', '--json'])).stdout).toBe('{"sessions":[]}');
	expect((await app.forkline(['stop', '\u001b]0;x\u0007\u009b2J'])).stderr).not.toMatch(/[\u001b\u0007\u009b]/);
});

test('a message that is empty, long or of two lines is refused, and points to fork', async () => {
	const app = await startApp({git: false});
	for (const text of ['', '  ', 'one\ntwo', 'one\u2028two', 'x'.repeat(2001)]) {
		expect(await app.refusal('send', 'anyone', text)).toMatchObject({
			code: 'bad-message',
			hint: expect.stringContaining('fork'),
			exitCode: 1,
		});
	}
});

test('a missing or old Claude Code is named, and nothing is recorded', async () => {
	const app = await startApp({git: false});
	const old = app.write(join(app.root, 'old-claude'), '#!/bin/sh\necho "1.0.98 (Claude Code)"\n', {mode: 0o755});
	expect(await app.refusal('new', {env: {FORKLINE_CLAUDE: old}})).toMatchObject({code: 'claude-too-old'});
	const env = {FORKLINE_CLAUDE: '/no/such/claude'};
	expect(await app.refusal('new', {env})).toMatchObject({code: 'claude-missing'});
	expect(await app.json('list', {env})).toEqual({sessions: []});
	expect(await app.forkline(['doctor'], {env})).toMatchObject({
		exitCode: 1,
		stdout: expect.stringMatching(/claude +problem/),
	});
});

test('doctor names a repository with no commits', async () => {
	const app = await startApp({git: false});
	await app.git('init');
	const {ok, checks} = await app.json('doctor');
	expect([ok, checks.find(({name}) => name === 'git').detail]).toEqual([true, expect.stringContaining('no commits')]);
});

test('a document that cannot be read is refused', async () => {
	const app = await startApp({git: false});
	mkdirSync(join(app.project, 'folder.md'));
	app.write('empty.md', '');
	for (const file of ['folder.md', 'empty.md', 'absent.md'])
		expect(await app.refusal('open', file)).toMatchObject({code: 'bad-document'});
	expect(await app.handoffs()).toEqual([]);
});

test('settings are checked, read as people save them, and never overwritten when damaged', async () => {
	const app = await startApp({git: false});
	const path = join(app.env.HOME, '.config/forkline/config.json');
	app.write(path, Buffer.from('\ufeff{\r\n"Host": "Background", "later": 1}\r\n', 'utf16le'));
	expect((await app.json('config', 'get', 'host')).value).toBe('background');
	await app.json('config', 'set', 'claudeArgs', '["--model", "opus"]');
	expect(JSON.parse(app.read(path))).toEqual({v: 1, host: 'Background', later: 1, claudeArgs: ['--model', 'opus']});
	expect(await app.refusal('config', 'set', 'host', 'screen')).toMatchObject({exitCode: 2});
	app.write(path, '{"host": ');
	for (const args of [['new'], ['config', 'set', 'host', 'tmux']])
		expect(await app.refusal(...args)).toMatchObject({code: 'bad-settings'});
	expect(app.read((await app.json('config', 'reset')).copy)).toBe('{"host": ');
	expect((await app.json('config')).settings.host).toBe('auto');
});

test('a full disk, a torn line and a newer format lose nothing', async () => {
	const app = await startApp();
	await app.start('checkout');
	await app.json('stop', 'checkout');
	const store = storeOf(app);
	expect(statSync(store).mode & 0o777).toBe(0o700);
	const full = args =>
		app.run('sh', ['-c', 'ulimit -f 0; exec "$@"', '-', process.execPath, app.cli, ...args], {reject: false});
	expect(await full(['rename', 'checkout', 'other'])).toMatchObject({
		exitCode: 1,
		stderr: expect.stringMatching(/^error: .*\nhint: free some space[^\n]*$/),
	});
	expect((await full(['list'])).stdout).toContain('checkout');

	appendFileSync(
		join(store, 'journal.jsonl'),
		'{"v":1,"at":1,"type":"from.the.future"}\n{"v":1,"at":2,"type":"session.ren',
	);
	await app.json('rename', 'checkout', 'other');
	expect(await app.forkline(['list'])).toMatchObject({
		stdout: expect.stringContaining('other'),
		stderr: expect.stringContaining('1 damaged line'),
	});

	app.write(join(store, 'project.json'), '{"v":2}');
	const contents = () => filesUnder(store).map(path => [path, app.read(path)]);
	const before = contents();
	expect(await app.refusal('rename', 'other', 'third')).toMatchObject({code: 'newer-format'});
	expect(contents()).toEqual(before);
});

test('a link in place of .forkline is not followed', async () => {
	const app = await startApp();
	await app.start('checkout');
	const elsewhere = join(app.root, 'elsewhere');
	mkdirSync(elsewhere);
	symlinkSync(elsewhere, join(app.project, '.forkline'));
	expect(await app.refusal('fork', 'checkout')).toMatchObject({code: 'symlink'});
	expect(readdirSync(elsewhere)).toEqual([]);
});

test('many commands at once open one receiver', async () => {
	const app = await startApp();
	await app.start('checkout');
	const {handoff} = await app.json('fork', 'checkout', '--from', app.write('plan.md', sampleDocument), '--no-open');
	await Promise.all(Array.from({length: 6}, () => app.json('retry', handoff.id, '--wait')));
	expect((await app.handoffs())[0].receivers).toHaveLength(1);
	expect(existsSync(join(app.project, '.gitignore'))).toBe(false);
});
