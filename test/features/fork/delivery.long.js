import {join} from 'node:path';
import {describe, expect, test} from 'vitest';
import {findProcess} from '../../../source/system/process.js';
import {hosts, startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {storeOf} from '../../support/files.js';
import {firstLineMark, sampleDocument, scribeMark} from '../../support/script.js';
import {blockThenRetry} from './blocked-story.js';
import {addUserHook, blocks, countIn} from './user-hooks.js';

const draft = ['fork', 'checkout', '--task=refunds', '--no-model'];
const sourceStop = (app, {id}, words) => app.handoff(id, handoff => handoff.sourceStop?.includes(words));

test.each([
	['background', 'exit 2'],
	['tmux', 'decision: block'],
	['tmux', 'continue: false'],
	['tmux', 'a slow hook'],
])('on %s, what is blocked by %s arrives once on a retry', (host, kind) => blockThenRetry(host, blocks[kind]));

describe.each(hosts)('on %s', host => {
	test('a long first turn has its receipt with no command running, and a source is stopped after its own turn', async () => {
		const app = await startApp({host});
		const {pid} = await app.start('checkout');
		const finish = app.model.hold('long job');
		await app.json('send', 'checkout', 'long job', '--wait');
		app.model.hold(firstLineMark);
		const {handoff} = await app.json(...draft, '--stop-source');
		await sourceStop(app, handoff, 'when its turn has ended');
		expect((await app.session('checkout')).status).toBe('working');
		finish({text: 'Done.'});
		await app.handoff(handoff.id, ({sourceStop}) => sourceStop === 'stopped');
		await eventually(() => !findProcess(pid));
	});

	test('new work after /clear is not stopped, and an archived fork opens nothing', async () => {
		const app = await startApp({host});
		await app.start('checkout');
		const {handoff} = await app.json(...draft, '--stop-source', '--no-open');
		const terminal = await app.attach('checkout');
		await terminal.say('/clear');
		const {successor} = await app.session('checkout', 'ended');
		await app.json('send', successor, 'Other work', '--wait');
		expect((await app.json('open', handoff.id, '--wait')).handoff.sourceStop).toContain('another conversation');
		await app.session(successor, 'idle');

		const answer = app.model.hold(scribeMark);
		const second = (await app.json('fork', successor, '--task=second', '--stop-source')).handoff;
		await app.model.received(scribeMark);
		await app.json('archive', '--force', second.id);
		answer({text: sampleDocument});
		expect((await app.refusal('retry', second.id)).code).toBe('archived');
		expect(await app.handoff(second.id, 'pending')).toMatchObject({scribe: null, receivers: [], failure: 'cancelled'});
	});
});

test('a first request that fails leaves the source alive, and a failed message is not repeated', async () => {
	const app = await startApp();
	await app.start('checkout');
	let failure = {status: 400, error: 'the quota is spent'};
	app.model.rule(() => failure);
	expect((await app.refusal(...draft, '--stop-source', '--wait')).message).toContain('the quota is spent');
	expect((await app.refusal('send', 'checkout', 'Round half up', '--wait')).message).toContain('the quota is spent');
	failure = undefined;
	await app.json('send', 'checkout', 'A later one', '--wait');
	expect(countIn(await app.model.received('A later one'), 'Round half up')).toBe(1);
	await eventually(async () => (await app.messages()).every(({state}) => state === 'delivered'));

	const known = app.model.requests.length;
	const {handoff} = await app.json('retry', 'refunds', '--wait');
	expect(handoff).toMatchObject({state: 'consumed', sourceStop: expect.stringContaining('new work')});
	expect(handoff.receivers).toHaveLength(1);
	// A receipt may come before the request does.
	await eventually(() => app.model.requests.length > known);
	expect(countIn(app.model.requests.at(-1), firstLineMark)).toBe(1);
});

test('Esc while a hook runs is no delivery', async () => {
	const app = await startApp();
	const setHook = addUserHook(app, 'UserPromptSubmit');
	await app.start('checkout');
	setHook('sleep 25');
	const {handoff} = await app.json(...draft, '--stop-source');
	const terminal = await app.attach('refunds');
	await app.session('refunds', 'working');
	// Esc ends Forkline's hook too, which must have seen the line by then.
	await eventually(() => app.read(join(storeOf(app), 'journal.jsonl')).includes('handoff.seen'));
	await terminal.press('Escape');
	expect(await app.handoff(handoff.id, ({failure}) => failure)).toMatchObject({state: 'ready'});
	setHook();
	await app.json('retry', 'refunds', '--wait');
	expect(countIn(await app.model.received(firstLineMark), firstLineMark)).toBe(1);
});

test('with transcripts turned off, only the hook saw it', async () => {
	const app = await startApp();
	app.env.CLAUDE_CODE_SKIP_PROMPT_HISTORY = '1';
	app.write('plan.md', sampleDocument);
	const {handoff, session} = await app.json('open', 'plan.md', '--wait');
	expect(handoff).toMatchObject({state: 'consumed', hookOnly: true, hookOnlyReceivers: [session.id]});
	expect((await app.forkline(['send', session.id, 'Hello', '--wait'])).stdout).toContain('only the hook saw it');
});

test('a source that has moved to the background is stopped; one that was resumed is not', async () => {
	const app = await startApp();
	await app.start('checkout');
	const first = (await app.json(...draft, '--stop-source', '--no-open')).handoff;
	await app.json('stop', 'checkout');
	await app.json('resume', 'checkout');
	await app.session('checkout', 'idle');
	expect((await app.json('open', first.id, '--wait')).handoff.sourceStop).toContain('resumed');

	const second = (await app.json(...draft, '--stop-source', '--no-open')).handoff;
	await (await app.attach('checkout')).press('Left');
	await eventually(async () => (await app.session('checkout')).host === 'background');
	await app.json('open', second.id, '--wait');
	await app.session('checkout', 'ended');
});

test('archiving stops a receiver that is still starting', async () => {
	const app = await startApp();
	const setHook = addUserHook(app, 'SessionStart');
	await app.start('checkout');
	setHook('sleep 20');
	const {handoff} = await app.json(...draft, '--stop-source');
	await app.json('archive', '--force', handoff.id);
	expect((await app.sessions()).map(({status}) => status)).toEqual(['idle', 'ended']);
	expect(app.model.requests).toHaveLength(1);
});
