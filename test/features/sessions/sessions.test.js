import {existsSync, readdirSync, rmSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {describe, expect, test} from 'vitest';
import {hosts, startApp} from '../../support/app.js';

const manual = ['--permission-mode', 'manual'];

describe.each(hosts)('on %s', host => {
	test('status is true after an interrupt, a dismissed dialog and kill -9', async () => {
		const app = await startApp({host});
		app.model.hold('Think hard');
		app.model.on('Make a file', {tool: 'Bash', input: {command: 'touch made'}});
		const {pid} = await app.start('checkout', undefined, ...manual);
		const terminal = await app.attach('checkout');
		await terminal.say('Make a file');
		expect((await app.session('checkout', 'waiting')).waitingFor).toContain('permission');
		await terminal.sees('touch made');
		await terminal.press('Escape');
		await app.session('checkout', 'idle');
		await terminal.say('Think hard');
		await app.model.received('Think hard');
		await app.session('checkout', 'working');
		await terminal.press('Escape');
		await app.session('checkout', 'idle');
		await terminal.close();
		process.kill(pid, 'SIGKILL');
		await app.session('checkout', 'ended');
		expect(existsSync(join(app.project, 'made'))).toBe(false);
	});

	test('/clear and /branch are forks, and messages follow the live conversation', async () => {
		const app = await startApp({host});
		const root = await app.start('checkout', 'Remember the marmalade.');
		const terminal = await app.attach('checkout');
		await terminal.say('/clear');
		const cleared = await app.session('checkout-2', 'idle');
		expect(cleared).toMatchObject({source: {session: root.id, via: 'clear'}, pid: root.pid});
		await app.session('checkout', 'ended');
		expect((await app.json('send', 'checkout', 'after the clear', '--wait')).message.to).toBe(cleared.id);
		expect((await app.model.received('after the clear')).all).not.toContain('marmalade');
		await app.session('checkout-2', 'idle');
		await terminal.say('/branch');
		const branched = await app.session('checkout-3', 'idle');
		expect(branched.source).toEqual({session: cleared.id, via: 'branch'});
		expect((await app.json('send', 'checkout', 'after the branch', '--wait')).message.to).toBe(branched.id);
	});
});

test('a session that is not signed in needs the user', async () => {
	const app = await startApp();
	await app.json('new', '--name=out', 'Hello there', {env: {ANTHROPIC_AUTH_TOKEN: undefined}});
	expect((await app.session('out', 'waiting')).waitingFor).toContain('sign-in');
});

test('rename, hide and names that look like anything', async () => {
	const app = await startApp({folder: `it's "a" #{shop} $(x) [1] (é);`});
	const name = '-x #{pid} $(touch pwned); 修复';
	const root = await app.start(name, '-rf; `touch pwned`');
	const {session: fork} = await app.json('fork', '--wait', '--goal', '$(touch pwned) "it"', '--', name);
	expect((await app.model.received(request => request.result)).result).toContain('floats drifted');
	expect(await app.refusal('rename', '--', fork.id, name)).toMatchObject({code: 'name-taken'});
	expect(await app.refusal('rename', fork.id, 'a\u001b[2Jb')).toMatchObject({exitCode: 2});
	await app.json('rename', fork.id.slice(0, 5), 'second');
	await app.json('hide', root.id);
	expect((await app.json('list')).sessions).toMatchObject([{name: 'second', source: {session: root.id}}]);
	expect((await app.forkline([])).stdout).toMatch(/^\(hidden\)\n└─second/);
	await app.json('hide', '--undo', root.id);
	expect((await app.json('list')).sessions[0].name).toBe(name);
	expect(readdirSync(app.project)).not.toContain('pwned');
});

test('with no tmux and no git, sessions run in background mode', async () => {
	const app = await startApp({git: false});
	for (const program of ['tmux', 'git']) rmSync(join(app.root, 'bin', program));
	symlinkSync('/bin/sh', join(app.root, 'bin/sh'));
	app.env.PATH = join(app.root, 'bin');
	expect((await app.start('plain')).host).toBe('background');
	expect((await app.json('fork', 'plain', '--wait')).handoff.state).toBe('consumed');
	expect((await app.json('doctor')).checks).toContainEqual(expect.objectContaining({name: 'git', status: 'warning'}));
});

test('a flag that Claude refuses ends the session with its cause', async () => {
	const app = await startApp();
	await app.refusal('new', '--name=typo', '--claude-arg=--no-such-flag');
	expect((await app.session('typo', 'ended')).failure).toContain('--no-such-flag');
});
