import fc from 'fast-check';
import {expect, test} from 'vitest';
import {chooseDelay} from '../../source/screen/project/follow-machine.js';
import {joinOverviews} from '../../source/screen/project/join.js';
import {searchEverywhere} from '../../source/screen/project/search.js';
import {aHandoff, anOverview, aSession} from '../support/views.js';

const on = (name, lists, outOfTouch) => ({machine: {name, id: `${name}-id`}, overview: anOverview(lists), outOfTouch});
const join = (lists, ...far) => joinOverviews({overview: anOverview(lists), id: 'here-id', outgoing: []}, far);
const end = (machine, session = null) => ({machine, machineId: `${machine}-id`, session, name: session});

test('whatever the clocks and the sources say, each session is there once, and a sound source before its fork', () => {
	const places = ['here', 'box', 'gpu'];
	const aPlace = fc.constantFrom(...places);
	const made = fc.array(fc.record({place: aPlace, at: fc.nat(5), source: fc.nat(12)}), {maxLength: 12});
	fc.assert(
		fc.property(made, fc.boolean(), (all, hasCircles) => {
			const lists = {here: [], box: [], gpu: []};
			for (const [index, {place, at, source}] of all.entries()) {
				const parent = hasCircles || source < index ? all[source] : undefined;
				const across = parent?.place !== place && {machineId: `${parent?.place}-id`};
				lists[place].push(aSession(`s${index}`, {createdAt: at, source: parent && {session: `s${source}`, ...across}}));
			}
			const {sessions} = join(
				{sessions: lists.here},
				...places.slice(1).map(name => on(name, {sessions: lists[name]})),
			);
			const ids = sessions.map(({id}) => id);
			expect(new Set(ids).size).toBe(all.length);
			expect(ids).toHaveLength(all.length);
			for (const [index, {source}] of sessions.entries())
				if (source) expect(hasCircles ? ids : ids.slice(0, index)).toContain(source.session);
		}),
		{seed: 13},
	);
});

test('a source on an unknown machine is not taken for a session here with the same id', () => {
	const receiver = aSession('r', {source: {...end('laptop', 's'), via: 'handoff'}});
	const {sessions} = join({sessions: [aSession('s')]}, on('box', {sessions: [receiver]}));
	expect(sessions[1].source.session).not.toBe('s');
	expect(sessions[1].source).toMatchObject({machine: 'laptop', name: 's'});
});

test('of a handoff on two machines, the copy that can be acted on is shown, with what either knows', () => {
	const sent = aHandoff('h', {source: 's', sentTo: end('box'), failure: 'the link was lost'});
	const came = more => aHandoff('h', {cameFrom: end('here', 's'), ...more});
	const show = (copy, outOfTouch) => join({handoffs: [sent]}, on('box', {handoffs: [copy]}, outOfTouch)).handoffs;
	expect(show(came({documentExists: false}))).toMatchObject([{machine: null, failure: 'the link was lost'}]);
	expect(show(came({receivers: ['r']}))).toMatchObject([
		{machine: 'box', source: 's', receivers: ['box:r'], failure: null},
	]);
	expect(show(came({receivers: ['r']}), {machine: 'box'})).toMatchObject([{machine: null, receivers: ['box:r']}]);
});

test("a far machine cannot put its handoff in the place of one of this machine's", () => {
	const own = aHandoff('h', {cameFrom: end('laptop')});
	for (const mine of [aHandoff('h'), own]) {
		const {handoffs} = join({handoffs: [mine]}, on('box', {handoffs: [aHandoff('h', {receivers: ['r']})]}));
		expect(handoffs).toMatchObject([{machine: null, receivers: []}]);
	}
});

/** The first report of a search. Each machine gives its matches, and `here` is this one. */
async function searchOn({here, ...others}, cancel = new AbortController()) {
	const api = {
		id: 'shop',
		root: '/shop',
		listMachines: () => Object.keys(others).map(name => ({name})),
		async call(_, __, {machine, signal, onPiece}) {
			signal.throwIfAborted();
			onPiece({matches: await (others[machine] ?? here)()});
			return {more: false, warnings: []};
		},
	};
	let first;
	await searchEverywhere(api, {query: 'tax', limit: 5, signal: cancel.signal}, report => {
		first = report;
		cancel.abort();
	});
	return first;
}

test('a search shows what has come while one machine is silent, and names one that failed', async () => {
	const found = at => () => [{session: 's', sessionName: 'tax', at}];
	const gpu = () => Promise.reject(new Error('no link'));
	expect(await searchOn({here: found(1), box: found(2), gpu, slow: () => new Promise(() => undefined)})).toMatchObject({
		matches: [{session: 'box:s', sessionName: 'box:tax', store: 'shop'}, {session: 's'}],
		warnings: ['gpu was not searched: no link'],
		isDone: false,
	});
});

test("words that a handoff has twice are two matches, and another machine's copy adds none", async () => {
	const twice = () => [2, 1].map(at => ({handoff: 'h', text: 'go on', at}));
	expect((await searchOn({here: twice, box: twice})).matches).toMatchObject([{at: 2}, {at: 1}]);
});

test('a search that the next key has already ended is not begun', async () => {
	const cancel = new AbortController();
	cancel.abort();
	// One that was begun would reject with nobody waiting, which ends the screen, and fails this run.
	expect(await searchOn({here: () => []}, cancel)).toBeUndefined();
});

test('the tries come ever more seldom, and seldom from the first if only the user can help', () => {
	expect([0, 1, 2, 6, 2000].map(failures => chooseDelay(failures, false))).toEqual([1000, 2000, 4000, 60_000, 60_000]);
	expect(chooseDelay(0, true)).toBe(120_000);
});
