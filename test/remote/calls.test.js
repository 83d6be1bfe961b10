import {setImmediate as turn} from 'node:timers/promises';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {makeContext} from '../../source/operation.js';
import {followCall, trackCalls} from '../../source/remote/calls.js';
import {mostEvents} from '../../source/remote/protocol.js';

/** Runs an operation's body behind both ends of a call. `answers` are all that crossed. */
function cross(run, listener) {
	const calls = trackCalls();
	const answers = [];
	async function ask(method) {
		const answer = await (method === 'call'
			? calls.start('a', told => run(makeContext({}, told)))
			: calls[method]('a'));
		answers.push(answer);
		return JSON.parse(JSON.stringify(answer));
	}
	return {calls, answers, outcome: followCall(ask, listener)};
}

/** What an operation does in turn. Each step has its place as its text. */
const steps = fc.array(fc.constantFrom('remark', 'progress', 'piece', 'rest'), {maxLength: 20});

const expectedOf = kinds => kinds.flatMap((kind, index) => (kind === 'rest' ? [] : `${kind} ${index}`));

async function take(kinds, {remark, progress, emit}, onEmitted = () => undefined) {
	for (const [index, kind] of kinds.entries()) {
		if (kind === 'remark') remark(`${index}`);
		// A line of progress replaces the last one under its heading, so each has its own.
		else if (kind === 'progress') progress(`${index}`, `heading ${index}`);
		else if (kind === 'piece') await emit(index).then(() => onEmitted(index));
		else await turn();
	}
}

const listenInto = (told, onPiece = () => undefined) => ({
	onRemark: text => told.push(`remark ${text}`),
	onProgress: line => told.push(`progress ${line}`),
	onPiece(piece) {
		told.push(`piece ${piece}`);
		return onPiece(piece);
	},
});

const isForgotten = calls => expect(calls.next('a')).rejects.toMatchObject({code: 'unreachable'});

test('events arrive in order, once, and before the result or the error', async () => {
	await fc.assert(
		fc.asyncProperty(steps, fc.boolean(), async (kinds, fails) => {
			const told = [];
			async function run(context) {
				await take(kinds, context);
				if (fails) throw new Error('failed');
				return 'done';
			}
			const {calls, outcome} = cross(run, listenInto(told));
			told.push(await outcome.catch(({message}) => message));
			expect(told).toEqual([...expectedOf(kinds), fails ? 'failed' : 'done']);
			await isForgotten(calls);
		}),
	);
});

test('a piece waits for its reader', async () => {
	await fc.assert(
		fc.asyncProperty(steps, fc.nat(3), async (kinds, slowness) => {
			const order = [];
			async function read(piece) {
				for (let turns = 0; turns < slowness; turns++) await turn();
				order.push(`read ${piece}`);
			}
			await cross(context => take(kinds, context, piece => order.push(`on ${piece}`)), {onPiece: read}).outcome;
			expect(order).toEqual(kinds.flatMap((kind, index) => (kind === 'piece' ? [`read ${index}`, `on ${index}`] : [])));
		}),
	);
});

test('a stop, a reader that fails and a caller that has gone each end the operation at its piece', async () => {
	await fc.assert(
		fc.asyncProperty(steps, steps, fc.constantFrom('stop', 'failure', 'gone'), async (before, after, how) => {
			const kinds = [...before, 'piece', ...after];
			const stopping = new AbortController();
			const [told, passed] = [[], []];
			let running;
			function leave(piece) {
				if (piece < before.length) return;
				if (how === 'failure') throw new Error('left');
				if (how === 'stop') stopping.abort();
				else calls.stopAll();
			}
			const run = context => (running = take(kinds, context, piece => passed.push(piece)));
			const {calls, outcome} = cross(run, {...listenInto(told, leave), signal: stopping.signal});
			const error = {stop: {name: 'AbortError'}, failure: {message: 'left'}, gone: {code: 'unreachable'}}[how];
			await expect(outcome).rejects.toMatchObject(error);
			await expect(running).rejects.toMatchObject({name: 'AbortError'});
			expect(told).toEqual(expectedOf([...before, 'piece']));
			expect(passed).not.toContain(before.length);
			await isForgotten(calls);
		}),
	);
});

test('many remarks come in several answers, and only the last line of progress is sent', async () => {
	const told = [];
	const remarks = Array(2 * mostEvents + 1).fill('remark');
	async function run(context) {
		await take(remarks, context);
		for (const line of ['one', 'two']) context.progress(line);
	}
	const {answers, outcome} = cross(run, listenInto(told));
	await outcome;
	expect(told).toEqual([...expectedOf(remarks), 'progress two']);
	expect(answers.map(({events}) => events.length)).toEqual([mostEvents, mostEvents, 2]);
});
