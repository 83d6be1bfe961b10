import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {describe, expect, test} from 'vitest';
import {hosts, startApp} from '../../support/app.js';
import {firstLineMark, sampleDocument, scribeMark} from '../../support/script.js';

const manual = ['--permission-mode', 'manual'];

test('a busy source is forked undisturbed, and stopped only after the receipt and its turn', async () => {
	const app = await startApp();
	await app.start('checkout');
	const finish = app.model.hold('long job');
	await app.json('send', 'checkout', 'long job', '--wait');
	const answer = app.model.hold(scribeMark);
	const {handoff} = await app.json('fork', 'checkout', '--stop-source');
	expect(handoff).toMatchObject({state: 'pending', documentExists: false, firstLineDelivered: false});
	await app.model.received(scribeMark);
	expect((await app.session('checkout')).status).toBe('working');
	answer({text: sampleDocument});
	await app.handoff(handoff.id, 'consumed');
	expect((await app.session('checkout')).status).toBe('working');
	finish({text: 'Done.'});
	await app.session('checkout', 'ended');
	expect(await app.sessions()).toHaveLength(2);
});

test('a scribe can be cancelled, can fail, and can be retried or replaced by an editor', async () => {
	const app = await startApp();
	await app.start('checkout');
	app.model.hold(scribeMark);
	const {handoff} = await app.json('fork', 'checkout');
	await app.model.received(scribeMark);
	expect((await app.json('cancel', handoff.id)).handoff).toMatchObject({
		state: 'pending',
		failure: 'cancelled',
		scribe: null,
	});
	expect(await app.refusal('open', handoff.id)).toMatchObject({code: 'no-document'});

	app.model.on(scribeMark, {status: 400, error: 'the quota is spent'});
	expect((await app.refusal('retry', handoff.id, '--wait')).message).toContain('the quota is spent');
	expect(await app.refusal('retry', handoff.id, '--edit', {env: {EDITOR: 'true'}})).toMatchObject({
		code: 'not-written',
	});

	const editor = app.write(join(app.root, 'my editor'), '#!/bin/sh\necho "Typed by hand." >> "$1"\n', {mode: 0o755});
	const retried = await app.json('retry', handoff.id, '--edit', '--wait', {env: {EDITOR: editor}});
	expect(retried.handoff).toMatchObject({state: 'consumed', receivers: [retried.session.id]});
	expect((await app.model.received(request => request.result)).result).toContain('Typed by hand.');
});

describe.each(hosts)('on %s', host => {
	test('a receiver in a worktree reads a stored document and an outside file with no prompt', async () => {
		const app = await startApp({host});
		const cwd = join(app.env.HOME, 'worktree');
		await app.git('worktree', 'add', '-b', 'side', cwd);
		await app.json('new', '--name=side', ...manual, 'Begin here.', {cwd});
		await app.model.received('Begin here.');
		const {session} = await app.json('fork', 'side', '--wait');
		expect(session.cwd).toBe(cwd);
		await app.model.received(request => request.result?.includes('floats drifted'));
		const file = app.write(join(app.root, 'notes (old) [2]', 'my *plan*.md'), 'Outside words.\n');
		const {handoff} = await app.json('fork', 'side', '--from', file, '--wait');
		expect(handoff.path).toBe(file);
		await app.model.received(request => request.result?.includes('Outside words.'));
	});
});

test('in a folder that is not trusted, the handoff is consumed only once the user accepts', async () => {
	const app = await startApp({host: 'tmux', trusted: false});
	const file = app.write('plan.md', sampleDocument);
	const {handoff, session} = await app.json('open', file);
	expect((await app.session(session.id, 'waiting')).waitingFor).toContain('trust');
	expect(await app.refusal('open', handoff.id, '--wait', '--timeout', '0.2')).toMatchObject({
		code: 'timeout',
		hint: expect.stringContaining('attach'),
	});
	await app.json('stop', session.id);
	expect(await app.handoffs()).toMatchObject([{state: 'ready', failure: expect.stringContaining('ended before')}]);

	expect((await app.json('open', handoff.id)).session.id).toBe(session.id);
	const {message} = await app.json('send', session.id, 'and then this');
	const terminal = await app.attach(session.id, 'Yes, I trust');
	expect(await app.handoffs()).toMatchObject([{state: 'ready', receivers: [session.id]}]);
	await terminal.press('Down');
	await terminal.sees('❯ Yes');
	await terminal.press('Enter');
	await app.handoff(handoff.id, 'consumed');
	expect((await app.model.received(message.text)).all).toContain(firstLineMark);
});

test('background mode cannot ask for trust, and says what to do', async () => {
	const app = await startApp({host: 'background', trusted: false});
	expect(await app.refusal('open', app.write('plan.md', sampleDocument))).toMatchObject({code: 'needs-trust'});
	expect(await app.handoffs()).toMatchObject([{state: 'ready'}]);
});

test('a handoff waits for its own receiver, can be opened again, archived and pruned', async () => {
	const app = await startApp();
	await app.start('checkout');
	const {handoff} = await app.json('fork', 'checkout', '--task', 'Tax Rounding', '--no-open', '--wait');
	expect(handoff.path).toMatch(/\.forkline\/handoffs\/\d{4}-\d\d-\d\d-tax-rounding\/HANDOFF\.md$/);
	await app.start('unrelated');
	expect(await app.refusal('archive', 'tax-rounding')).toMatchObject({code: 'not-consumed'});
	expect((await app.json('archive', '--consumed')).handoffs).toEqual([]);

	const first = await app.json('open', 'tax-rounding', '--wait');
	expect((await app.json('retry', 'tax-rounding')).session.id).toBe(first.session.id);
	const second = await app.json('open', 'tax-rounding', '--wait');
	expect(Object.keys(second.handoff.receipts)).toEqual([first.session.id, second.session.id]);

	const outside = app.write('plan.md', sampleDocument);
	await app.json('fork', 'checkout', '--from', 'plan.md', '--no-open');
	await app.json('archive', '--force', 'plan');
	await app.json('archive', '--consumed');
	expect((await app.json('handoffs')).handoffs).toEqual([]);
	await app.json('unarchive', 'tax-rounding');
	expect((await app.json('prune', '--yes')).deleted).toEqual([]);
	await app.json('archive', 'tax-rounding');
	expect(await app.json('prune')).toMatchObject({handoffs: [{path: handoff.path}], deleted: []});
	expect(existsSync(handoff.path)).toBe(true);
	await app.json('prune', '--yes');
	expect([existsSync(handoff.path), existsSync(outside)]).toEqual([false, true]);
	rmSync(outside);
	expect(await app.handoffs()).toMatchObject([{task: 'plan', documentExists: false}]);
});
