import {join} from 'node:path';
import {describe, expect, test} from 'vitest';
import {hosts, startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {filesHolding} from '../../support/files.js';

const manual = ['--permission-mode', 'manual'];

describe.each(hosts)('on %s', host => {
	test('flags carry over to a resume and a fork', async () => {
		const app = await startApp({host});
		const first = await app.start('checkout', 'Remember the marmalade.', '--model', 'claude-haiku-4-5');
		expect((await app.json('stop', 'checkout')).session).toMatchObject({status: 'ended', pid: null});
		await app.json('resume', 'checkout');
		await app.session(first.id, 'idle');
		// A resume with no turn in between must not lose the conversation.
		await app.json('stop', 'checkout');
		await app.json('resume', 'checkout');
		await app.json('send', 'checkout', 'are you back', '--wait');
		const resumed = await app.model.received('are you back');
		expect(resumed).toMatchObject({model: 'claude-haiku-4-5', all: expect.stringContaining('marmalade')});
		await app.json('fork', 'checkout', '--wait');
		await app.model.received('Read the handoff');
		expect(new Set(app.model.requests.map(request => request.model))).toEqual(new Set(['claude-haiku-4-5']));
		expect(await app.sessions()).toHaveLength(2);
	});

	test("a session gets its launcher's environment, and no value stays in the store", async () => {
		const app = await startApp({host});
		app.model.on('Show it', {tool: 'Bash', input: {command: 'printenv FLAVOUR'}});
		await app.json('new', {env: {FLAVOUR: 'stale', CLAUDECODE: '1', CLAUDE_CODE_CHILD_SESSION: '1'}});
		await app.session('session', 'idle');
		const flavour = 'mango "$(x)" \\ \'\n+second line';
		await app.json('new', '--name=second', '--claude-arg=--allowedTools=Bash', ...manual, {
			env: {FLAVOUR: flavour},
		});
		await app.session('second', 'idle');
		await eventually(() => filesHolding(app.state, 'mango').length === 0);
		await app.json('send', 'second', 'Show it');
		expect((await app.model.received(request => request.result)).result).toContain(flavour);
	});
});

test('a claude -p run from the Bash tool takes over nothing', async () => {
	const app = await startApp();
	const plugin = join(app.state, 'runtime/current/plugin');
	app.model.on('Delegate', {
		tool: 'Bash',
		input: {command: `claude --plugin-dir ${plugin} -p "inner errand" </dev/null; forkline send outer "from inside"`},
	});
	const outer = await app.start('outer', 'Delegate', '--claude-arg=--allowedTools=Bash', ...manual);
	await app.model.received('inner errand');
	const message = await app.model.received('] from inside');
	expect(message.session).toBe(outer.claudeSessionId);
	expect(message.last).toContain('from session "outer"');
	expect((await app.sessions()).filter(({status}) => status !== 'ended')).toMatchObject([
		{id: outer.id, pid: outer.pid},
	]);
	expect(await app.sessions()).toHaveLength(1);
});

test('a session started elsewhere appears and can be forked; attach and send say why they cannot', async () => {
	const app = await startApp();
	await app.terminal(['claude', '--name', 'stray', 'Remember the quince.']);
	await app.model.received('quince');
	await app.session('stray', 'idle');
	expect(await app.refusal('send', 'stray', 'hello')).toMatchObject({code: 'elsewhere', exitCode: 1});
	expect(await app.refusal('attach', 'stray')).toMatchObject({code: 'elsewhere'});
	expect((await app.json('fork', 'stray', '--wait')).handoff.state).toBe('consumed');
	expect((await app.model.received('write a handoff')).all).toContain('quince');
});
