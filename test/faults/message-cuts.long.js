import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {makeCutter} from '../support/cutter.js';
import {addFar} from '../support/far.js';
import {arrivals} from '../support/script.js';
import {isLong, seeded, timeout} from './size.js';

test('a message whose link is cut arrives exactly once, by `retry` or by the same `send`', {timeout}, async () => {
	const near = await startApp();
	const cutter = makeCutter(near);
	const far = await addFar(near, 'box', {through: cutter.through});
	await far.start('tax');
	const sent = [];
	const send = text => ['send', 'box:tax', text, '--wait'];

	/** Leaves a connection open, and says how many bytes its one message took. */
	async function sendUncut() {
		cutter.reset();
		sent.push(`Line ${sent.length} is whole.`);
		await near.json(...send(sent.at(-1)));
		return cutter.passed();
	}

	await near.json('messages', 'box:tax');
	const size = await sendUncut();
	const outcomes = {};
	for (const [index, share] of seeded(isLong ? 50 : 3).entries()) {
		const direction = index % 3 === 1 ? 'out' : 'back';
		const text = `Line ${sent.length} is cut.`;
		// A cut ends the shared connection, and the bytes that open a new one are not those of a message.
		if (index % 5 > 0) await near.json('messages', 'box:tax');
		// The short form aims its few cuts at the answer, the message and the receipt.
		const place = isLong ? share : [0.45, 0.4, 0.75][index] + share / 10;
		cutter.cutAfter(direction, Math.floor(place * size[direction]), {staysDown: true});
		const {error} = JSON.parse((await near.forkline(['--json', ...send(text)])).stdout);
		sent.push(text);
		const recorded = (await near.messages()).filter(message => message.text === text);
		expect(recorded, JSON.stringify(error)).toMatchObject([{machine: 'box'}]);
		const [{id, state}] = recorded;
		const isThere = (await far.messages()).some(message => message.id === id);
		if (state === 'failed') expect(isThere).toBe(false);
		if (state === 'queued' || state === 'delivered') expect(isThere).toBe(true);
		const outcome = error ? `${state}, ${isThere ? 'arrived' : 'not arrived'}` : 'cut after the receipt';
		outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;

		cutter.reset();
		if (error) expect(error).toMatchObject({code: 'unreachable', hint: expect.stringContaining(`retry ${id}`)});
		const again = error && index % 2 === 0 ? send(text) : ['retry', id, '--wait'];
		expect((await near.json(...again)).message).toMatchObject({id, state: 'delivered'});
	}

	// Once a message has been answered for, the same words are a new one.
	sent.push(sent.at(-1));
	await near.json(...send(sent.at(-1)));
	await far.session('tax', 'idle');
	expect(arrivals(far.model.requests.at(-1))).toEqual(sent);
	for (const side of [near, far]) {
		expect((await side.messages()).map(({text, state}) => [text, state])).toEqual(
			sent.map(text => [text, 'delivered']),
		);
	}
	console.info(outcomes);
});
