import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {describe, expect, test} from 'vitest';
import {hosts, startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {storeOf} from '../../support/files.js';
import {callIn, firstLineMark, forklineTool} from '../../support/script.js';
import {plantedToken} from '../../support/transcripts.js';
import {get, notices, put} from './note-calls.js';

const manual = ['--permission-mode', 'manual'];

describe.each(hosts)('on %s', host => {
	test('a note is replaced, refused whole, kept from others, and fetched after /clear', async () => {
		const app = await startApp({host});
		const saver = await app.start('checkout', undefined, ...manual);
		expect(await put(app, 'checkout', 'First thoughts.')).toContain('revision 1');
		expect(await put(app, 'checkout', 'Use quince.')).toContain('revision 2');
		expect(await put(app, 'checkout', 'x'.repeat(20_001))).toContain('limit is 20,000');
		expect(await put(app, 'checkout', `Use ${plantedToken}`)).toMatch(/holds a secret \(token\)/);
		expect(await get(app, 'checkout')).toContain('Use quince.');
		expect(await app.handoffs()).toMatchObject([{state: 'ready', generation: 2, source: saver.id}]);

		await app.start('other', undefined, ...manual);
		expect(await notices(app, 'other')).toBe(0);
		expect(await get(app, 'other')).toContain('no handover note');
		await put(app, 'other', 'Use medlar.');

		await (await app.attach('checkout')).say('/clear');
		const fresh = await app.session('checkout-2', 'idle');
		expect(await notices(app, 'checkout-2')).toBe(1);
		expect(app.model.requests.at(-1).all).not.toContain('quince');
		expect(await get(app, 'checkout-2')).toMatch(/is fresh[\s\S]*Use quince\./);
		expect(await put(app, 'checkout-2', 'Quince is done.')).toContain('revision 3');
		const handoffs = await app.handoffs();
		expect(handoffs).toMatchObject([
			{state: 'consumed', receivers: [fresh.id]},
			{state: 'ready'},
			{state: 'ready', task: handoffs[0].task},
		]);
		expect(handoffs.map(({path}) => app.read(path).split('\n')[0])).toEqual([
			'Use quince.',
			'Use medlar.',
			'Quince is done.',
		]);
	});
});

test('a session lists the others and sends to one, and cannot flood it', async () => {
	const app = await startApp();
	await app.start('sender', undefined, ...manual);
	await app.start('target');
	expect(JSON.parse(await callIn(app, 'sender', forklineTool('list_sessions'))).sessions).toMatchObject([
		{name: 'sender', self: true},
		{name: 'target', self: false},
	]);
	const sends = Array.from({length: 10}, (_, index) =>
		forklineTool('send_message', {to: 'target', text: `line ${index}`}),
	);
	app.model.on('flood it', ...sends, sends[0], {text: 'Done.'});
	await app.json('send', 'sender', 'flood it');
	expect((await app.model.received(request => request.result?.includes('Refused'))).result).toContain(
		'10 messages a minute',
	);
	expect((await app.model.received('] line 9')).all).toContain('from session "sender"] line 0');
	expect((await app.messages()).filter(({from}) => from.includes('sender'))).toHaveLength(10);
	await app.json('send', 'target', 'a person may go on', '--wait');
});

test('setup gives a plain claude the plugin, twice over, with no hook twice; --remove undoes it', async () => {
	const app = await startApp();
	app.env.FORKLINE_HOME = join(app.root, 'own home');
	app.state = app.env.FORKLINE_HOME;
	const settings = app.write(join(app.env.HOME, '.claude/settings.json'), '{"theme": "dark"}');
	expect((await app.json('setup')).changes.join()).toContain(settings);
	expect((await app.json('setup')).changes).toEqual([]);

	const terminal = await app.terminal(['claude', '--name', 'plain', ...manual], {env: {FORKLINE_HOME: undefined}});
	// Claude Code may list it before its first hook has run.
	await eventually(async () => (await app.session('plain', 'idle')).takesMessages);
	await app.json('send', 'plain', 'hello there', '--wait');
	await app.session('plain', 'idle');
	app.model.on(
		'keep $HOME "safe"',
		forklineTool('handover_put', {text: '## OBJECTIVE\n\nShip.', notes: 'keep $HOME "safe"'}),
		{text: 'Saved it.'},
	);
	await terminal.say('/forkline:handoff keep $HOME "safe"');
	await terminal.sees('Saved it.');
	expect((await app.model.received('keep $HOME')).last).toContain('## OPEN THREADS');
	expect(app.read((await app.handoffs())[0].path)).toContain('> keep $HOME "safe"');
	app.model.on('`fork_session` tool', forklineTool('fork_session', {goal: 'add refunds'}), {text: 'Forked it.'});
	await terminal.say('/forkline:fork add refunds');
	await app.model.received(firstLineMark);
	const fork = await app.session('add-refunds', 'idle');
	const bound = app
		.read(join(storeOf(app), 'journal.jsonl'))
		.split('\n')
		.filter(line => /run\.bound|handoff\.delivered/.test(line) && line.includes(fork.id));
	expect(bound).toHaveLength(2);
	for (const [skill, mark] of [
		['pickup', 'handoff_pickup'],
		['message', 'send_message'],
		['resume', 'work_item'],
	]) {
		await app.session('plain', 'idle');
		await terminal.say(`/forkline:${skill} about-${skill}`);
		expect((await app.model.received(`about-${skill}`)).last).toContain(mark);
	}

	await app.json('setup', '--remove');
	expect((await app.json('setup', '--remove')).changes).toEqual([]);
	expect(app.read(settings)).toContain('dark');
	expect([app.read(settings).includes('forkline'), existsSync(join(app.state, 'marketplace'))]).toEqual([false, false]);
});

test('the budget is off by default; past it a handoff is suggested twice, and never written', async () => {
	const app = await startApp();
	app.model.rule(request => {
		const tokens = /use (\d+) tokens/.exec(request.last)?.[1];
		return tokens && {text: `Used ${tokens}.`, tokens: Number(tokens)};
	});
	await app.start('unbounded', 'use 900000 tokens');
	await app.json('config', 'set', 'contextBudget', '20%');
	await app.start('bounded');
	const suggestions = [];
	for (const tokens of [190_000, 210_000, 240_000, 260_000, 400_000]) {
		await app.json('send', 'bounded', `use ${tokens} tokens`, '--wait');
		await app.model.received(`use ${tokens} tokens`);
		await app.session('bounded', 'idle');
		suggestions.push(app.model.requests.filter(({last}) => last.includes('its context budget')).length);
	}
	expect(suggestions).toEqual([0, 1, 1, 2, 2]);
	expect(await app.handoffs()).toEqual([]);
	// A large first request moves Claude Code's point of compaction up, here to 967,000.
	await (await app.screen()).sees(/ bounded +full .*109%/, /unbounded +full .* 93%/);
});
