import fc from 'fast-check';
import {expect, test} from 'vitest';
import {envelope, nextBatch} from '../../../source/model/messages/envelope.js';
import {applyMessageFact} from '../../../source/model/messages/message.js';

test('a message is delivered if and only if it has a receipt', () => {
	fc.assert(
		fc.property(fc.array(fc.constantFrom('queued', 'claimed', 'released', 'delivered', 'failed')), events => {
			const state = {messages: {}, queued: []};
			for (const event of ['queued', ...events])
				applyMessageFact(state, {type: `message.${event}`, message: 'm', to: 's', at: 1});
			const expected = ['delivered', 'failed'].find(event => events.includes(event)) ?? 'queued';
			expect([state.messages.m.state, state.queued]).toEqual([expected, expected === 'queued' ? ['m'] : []]);
		}),
	);
});

test("a batch is the oldest messages, and stays under Claude Code's limit on hook output", () => {
	fc.assert(
		fc.property(fc.array(fc.integer({min: 1, max: 4000}), {minLength: 1}), lengths => {
			const queued = lengths.map((length, id) => ({id, from: {name: 'me'}, text: 'x'.repeat(length)}));
			const batch = nextBatch(queued);
			expect(batch).toEqual(queued.slice(0, Math.max(1, batch.length)));
			expect(batch.map(envelope).join('\n').length).toBeLessThan(10_000);
		}),
	);
});

test('a sighting alone delivers nothing, and a message waits in the queue once, however it is retried', () => {
	const events = fc.array(fc.constantFrom('claimed', 'seen', 'failed', 'requeued', 'delivered', 'presumed'));
	fc.assert(
		fc.property(events, all => {
			const state = {messages: {}, queued: []};
			for (const event of ['queued', ...all])
				applyMessageFact(state, {type: `message.${event}`, message: 'm', to: 's', at: 1});
			const receipt = all.find(event => event === 'delivered' || event === 'presumed');
			const message = state.messages.m;
			expect(message.state === 'delivered').toBe(receipt !== undefined);
			expect(Boolean(message.hookOnly)).toBe(receipt === 'presumed');
			expect(state.queued).toEqual(message.state === 'queued' ? ['m'] : []);
		}),
	);
});
