import {expect} from 'vitest';
import {startApp} from '../../support/app.js';
import {firstLineMark} from '../../support/script.js';
import {addUserHook, countIn} from './user-hooks.js';

/** The user's hook blocks a first line and a message, and later allows them. */
export async function blockThenRetry(host, block) {
	const app = await startApp({host});
	const setHook = addUserHook(app, 'UserPromptSubmit');
	await app.start('checkout');
	setHook(block);
	const refused = await app.refusal('fork', 'checkout', '--task=refunds', '--no-model', '--stop-source', '--wait');
	expect(refused).toMatchObject({code: 'handoff-failed', message: expect.stringContaining('not on a Friday')});
	const [blocked] = await app.handoffs();
	expect(blocked).toMatchObject({state: 'ready', receipts: {}, failure: expect.stringContaining('not on a Friday')});
	await app.session('checkout', 'idle');
	expect(app.model.requests).toHaveLength(1);

	setHook();
	const retries = await Promise.all([1, 2].map(() => app.json('retry', 'refunds', '--wait')));
	for (const {handoff} of retries)
		expect(handoff).toMatchObject({state: 'consumed', receivers: blocked.receivers, hookOnly: false, failure: null});
	expect(retries[0].handoff.sourceStop).toBe('stopped');
	await app.session('checkout', 'ended');
	await app.session('refunds', 'idle');

	setHook(block);
	expect((await app.refusal('send', 'refunds', 'Round half up', '--wait')).message).toContain('not on a Friday');
	const [message] = await app.messages();
	expect(message.state).toBe('failed');
	setHook();
	expect((await app.json('retry', message.id, '--wait')).message).toMatchObject({id: message.id, state: 'delivered'});
	await app.json('retry', message.id);
	await app.json('send', 'refunds', 'The last one', '--wait');
	const request = await app.model.received('The last one');
	expect([countIn(request, firstLineMark), countIn(request, 'Round half up')]).toEqual([1, 1]);
	expect(await app.sessions()).toHaveLength(2);
}
