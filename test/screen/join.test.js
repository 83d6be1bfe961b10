import fc from 'fast-check';
import {expect, test} from 'vitest';
import {chooseDelay} from '../../source/screen/project/follow-machine.js';
import {joinOverviews} from '../../source/screen/project/join.js';
import {searchAll} from '../../source/screen/project/search.js';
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

test('a search shows what has come while one machine is silent, and names one that failed', async () => {
	const found = at => ({matches: [{session: 's', sessionName: 'tax', at}], more: false, warnings: [], isDone: true});
	const parts = [
		{machine: null, pull: async () => found(1)},
		{machine: 'box', pull: async () => found(2)},
		{machine: 'gpu', pull: () => Promise.reject(new Error('no link'))},
		{machine: 'slow', pull: () => new Promise(() => undefined)},
	].map(part => ({...part, project: {root: '/shop', store: 'shop'}}));
	const {value} = await searchAll(parts, {limit: 5}, new AbortController().signal).next();
	expect(value).toMatchObject({
		matches: [{session: 'box:s', sessionName: 'box:tax', store: 'shop'}, {session: 's'}],
		warnings: ['gpu was not searched: no link'],
		isDone: false,
	});
});

test('the tries come ever more seldom, and seldom from the first if only the user can help', () => {
	expect([0, 1, 2, 6, 2000].map(failures => chooseDelay(failures, false))).toEqual([1000, 2000, 4000, 60_000, 60_000]);
	expect(chooseDelay(0, true)).toBe(120_000);
});
