// A session is a conversation, not the process that was launched.
import {join} from 'node:path';
import {describe, expect, test} from 'vitest';
import {hosts, startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {firstLineMark, scribeMark} from '../../support/script.js';

const rows = async app => (await app.sessions()).map(({name, status}) => `${name} ${status}`);

const sessionWhere = (app, name, holds) =>
	eventually(
		async () => (await app.sessions()).find(session => session.name === name && holds(session)),
		async () => `${name} with ${holds} in ${JSON.stringify(await app.sessions())}`,
	);

const moves = {
	'←': terminal => terminal.press('Left'),
	'/bg': terminal => terminal.say('/bg'),
};

test.each(Object.keys(moves))('after %s, one row follows the conversation to the background', async way => {
	const app = await startApp({host: 'tmux'});
	const before = await app.start('checkout');
	await moves[way](await app.attach('checkout'));
	const after = await sessionWhere(app, 'checkout', ({host, status}) => host === 'background' && status === 'idle');
	expect(after.id).toBe(before.id);

	await app.json('send', 'checkout', 'use marmalade', '--wait');
	expect((await app.model.received('use marmalade')).session).toBe(after.claudeSessionId);
	await app.session('checkout', 'idle');
	await app.json('fork', 'checkout', '--task=next', '--wait');
	expect((await app.model.received(scribeMark)).all).toContain('use marmalade');

	await app.json('stop', 'checkout');
	await app.session('next', 'idle');
	await app.json('list', '--past');
	expect(await rows(app)).toEqual(['checkout ended', 'next idle']);
	await eventually(async () => !(await app.tmux('list-sessions')).includes('forkline-checkout'));
});

test('/fork makes a fork under its source, and a teammate is no session', async () => {
	const app = await startApp({host: 'tmux'});
	app.env.CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS = '1';
	const source = await app.start(
		'checkout',
		'Begin.',
		'--permission-mode=acceptEdits',
		'--claude-arg=--teammate-mode=tmux',
	);
	const terminal = await app.attach('checkout');
	await terminal.say('/fork try floats');
	const fork = await eventually(async () => (await app.sessions()).find(({source}) => source));
	expect(fork.source).toEqual({session: source.id, via: 'branch'});
	await app.session(fork.id, 'idle');
	await app.json('send', fork.id, 'for the fork', '--wait', '--timeout=30');

	const mate = {description: 'helps', prompt: 'Help out.', name: 'mate', subagent_type: 'general-purpose'};
	app.model.on('team up', {tool: 'Agent', input: mate}, {text: 'Started.'});
	await terminal.say('team up');
	await app.model.received(({last, session}) => last.includes('Help out.') && session !== source.claudeSessionId);
	await sessionWhere(app, 'checkout', ({status, background}) => status === 'idle' && background.length > 0);
	await app.json('stop', 'checkout');
	await app.json('list', '--past');
	expect((await app.sessions()).map(({id}) => id)).toEqual([source.id, fork.id]);
});

describe.each(hosts)('on %s', host => {
	test('diff, the record and the receiver follow Claude into a worktree, and back', async () => {
		const app = await startApp({host});
		await app.start('checkout', 'Begin.', '--permission-mode', 'acceptEdits');
		const worktree = join(app.project, '.claude/worktrees/spike');
		app.model.on('go in', {tool: 'EnterWorktree', input: {name: 'spike'}}, {text: 'In.'});
		app.model.on('go out', {tool: 'ExitWorktree', input: {action: 'keep'}}, {text: 'Out.'});
		await app.json('send', 'checkout', 'go in', '--wait');
		await sessionWhere(app, 'checkout', ({cwd, status}) => cwd === worktree && status === 'idle');
		app.write(join(worktree, 'spike.js'), 'quince\n');
		expect((await app.json('diff', 'checkout')).diff).toContain('+quince');
		const {handoff, session} = await app.json('fork', 'checkout', '--task=next', '--wait');
		expect(session.cwd).toBe(worktree);
		expect(app.read(handoff.path)).toContain('Branch: `worktree-spike`');

		await app.json('send', 'checkout', 'go out', '--wait');
		await sessionWhere(app, 'checkout', ({cwd}) => cwd === app.project);
	});

	test('a fork and a resume start from the present model, mode and name', async () => {
		const app = await startApp({host});
		await app.start('checkout', 'Begin.', '--model', 'opus', '--permission-mode', 'acceptEdits');
		const terminal = await app.attach('checkout');
		await terminal.say('/model sonnet');
		await terminal.sees('Switch model?');
		await terminal.press('Enter');
		await terminal.sees('Set model to');
		await terminal.say('/rename refunds');
		await app.session('refunds');
		await terminal.press('BTab');
		await terminal.sees('plan mode on');

		await app.json('fork', 'refunds', '--task=next', '--wait');
		expect((await app.model.received(firstLineMark)).model).toContain('sonnet');
		await app.attach('next', 'plan mode on');
		await app.json('fork', 'refunds', '--task=asked', '--permission-mode', 'acceptEdits', '--wait');
		await app.attach('asked', 'accept edits on');

		await app.json('stop', 'refunds');
		await app.json('resume', 'refunds');
		await app.session('refunds', 'idle');
		await app.attach('refunds', 'plan mode on');
		await app.json('send', 'refunds', 'which model', '--wait');
		expect((await app.model.received('which model')).model).toContain('sonnet');
	});

	test('a session is idle while a shell or a subagent runs on, and a failed turn is an error', async () => {
		const app = await startApp({host});
		await app.start('checkout', 'Begin.', '--permission-mode', 'manual', '--claude-arg=--allowedTools=Bash');
		const server = {command: 'sleep 600', description: 'dev server', run_in_background: true};
		app.model.on('serve', {tool: 'Bash', input: server}, {text: 'Serving.'});
		await app.json('send', 'checkout', 'serve', '--wait');
		const serving = await sessionWhere(app, 'checkout', each => each.status === 'idle' && each.background.length > 0);
		expect(serving.background).toEqual([{type: 'shell', description: 'dev server'}]);

		app.model.hold('Dig deep.');
		const subagent = {description: 'digs', prompt: 'Dig deep.', run_in_background: true};
		app.model.on('delegate', {tool: 'Agent', input: subagent}, {text: 'Started.'});
		await app.json('send', 'checkout', 'delegate', '--wait');
		await sessionWhere(app, 'checkout', each => each.status === 'idle' && each.background.length === 2);

		const refusal = {status: 400, error: 'Credit balance is too low'};
		app.model.rule(({last}) => last.includes('spend') && !last.includes('go on') && refusal);
		expect((await app.refusal('send', 'checkout', 'spend', '--wait')).code).toBe('message-failed');
		expect((await sessionWhere(app, 'checkout', ({error}) => error)).error).toContain('Credit balance is too low');
		expect((await app.forkline(['list'])).stdout).toMatch(/checkout .*failed .*Credit balance/);
		await app.json('send', 'checkout', 'go on', '--wait');
		await sessionWhere(app, 'checkout', ({error, status}) => error === null && status === 'idle');
	});
});

test('a plain claude is named by its first prompt, then by its title, and its /clear keeps the edge', async () => {
	const app = await startApp({host: 'tmux'});
	const terminal = await app.terminal(['claude']);
	await terminal.sees(/^❯/m);
	await app.session('shop', 'idle');
	await terminal.say('Fix the tax rounding');
	await app.session('fix-the-tax-rounding', 'idle');
	await terminal.say('/rename tax');
	const {id} = await app.session('tax');
	await terminal.say('/clear');
	expect((await app.session('tax-2', 'idle')).source).toEqual({session: id, via: 'clear'});
	await terminal.press('Left');
	await sessionWhere(app, 'tax-2', ({host}) => host === 'background');
	expect(await rows(app)).toEqual(['tax ended', 'tax-2 idle']);
});

test('a receiver that is stopped at once leaves no ghost', async () => {
	const app = await startApp({host: 'background'});
	for (let round = 0; round < 6; round++) {
		const {session} = await app.json('open', app.write(`plan-${round}.md`, 'Go on.\n'));
		await app.json('stop', session.id);
	}
	await eventually(async () =>
		JSON.parse((await app.run('claude', ['agents', '--json'])).stdout).every(({pid}) => !pid),
	);
	await app.json('list', '--past');
	expect(await rows(app)).toEqual([0, 1, 2, 3, 4, 5].map(round => `plan-${round} ended`));
});
