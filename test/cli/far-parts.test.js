import fc from 'fast-check';
import {expect, test} from 'vitest';
import {mermaidLines, treeLines, treeNodes} from '../../source/features/overview/tree-text.js';
import {stop} from '../../source/features/sessions/stop.js';
import {hint, runStep, step} from '../../source/hints.js';
import {findRepeated} from '../../source/model/messages/outbox.js';
import {checkRemote, hintText} from '../../source/remote/schemas.js';
import {thisProcess} from '../../source/system/process.js';
import {minute} from '../../source/text/time.js';
import {aSession} from '../support/views.js';

const fromBox = (schema, value) => checkRemote(schema, JSON.parse(JSON.stringify(value)), {name: 'box', skew: 0});

test.each([
	[hint`${runStep('resume', {session: 'my cart'})}, then send`, "run `forkline resume box:'my cart'`, then send"],
	[hint`${runStep('archive', {'--force': true, handoff: 'abcdefgh'})}`, 'run `forkline archive --force box:abcdefgh`'],
	[hint`${runStep('answer', {session: 'tax', '--request': 'r1'})}`, 'run `forkline answer box:tax --request r1`'],
	[
		hint`see ${step('list', {'--all-machines': false})} or ${step('doctor')}`,
		'see `forkline list --all-machines` or `forkline doctor` on box',
	],
	[hint`${runStep('open', {FILE: true})}`, 'run `forkline open FILE` on box'],
	[hint`${runStep('diff', {'--committed': true})}`, 'run `forkline diff --committed` on box'],
	[
		hint`land it with ${step('worktree land', {name: 'vat', '--machine': false})}`,
		'land it with `forkline worktree land vat --machine box`',
	],
	[hint`see ${step('handoffs', {'--all': true, '--machine': false})}`, 'see `forkline handoffs --all --machine box`'],
	[hint`run \`git worktree prune\``, 'on box: run `git worktree prune`'],
])('a far hint is worded for this machine: %s', (given, wanted) => {
	expect(fromBox(hintText, given.parts).data).toBe(wanted);
});

test("a far command's object is checked, and cannot name another machine", () => {
	const session = {...makeSession('aaaaaaaa'), interrupted: false, cutOff: false, machine: 'other'};
	expect(fromBox(stop.output(), {session}).data).toMatchObject({session: {...session, machine: 'box'}});
	for (const object of ['', [], {}, {session: {...session, id: '../x'}}, {handoffs: [1]}])
		expect(fromBox(stop.output(), object).success).toBe(false);
});

const makeSession = (id, more) => aSession(id, {name: id.slice(0, 1), machine: null, ...more});
const from = (session, machine) => ({source: {session, via: 'handoff', machine, name: session.slice(0, 1)}});
const listing = (all, sent = []) => ({root: '/shop', all, shown: all, sent: () => sent});
const firstColumn = lines => lines.map(line => line.split(/ +\w{8} /)[0]);

test('an edge between machines is a note in a plain list, and a branch of the tree of all machines', () => {
	const [a, c] = [makeSession('aaaaaaaa'), makeSession('cccccccc', from('bbbbbbbb', 'box'))];
	const b = makeSession('bbbbbbbb', {machine: 'box', ...from('aaaaaaaa', 'here')});
	const sent = [{source: a.id, machine: 'box', session: b.id, name: 'b'}];
	expect(treeLines(listing([a, c], sent))).toEqual([
		expect.stringMatching(/^c .*via handoff from box:b$/),
		expect.stringMatching(/^a .*handed off to box:b$/),
	]);
	expect(mermaidLines([listing([a, c], sent)]).join('\n')).toContain('aaaaaaaa -->|handoff| box_bbbbbbbb');
	const merged = treeLines(listing([a, c, b], sent));
	expect(firstColumn(merged)).toEqual(['a', '└─box:b', '  └─c']);
	expect(merged.join()).not.toMatch(/handed off|from/);
});

test('whatever sources the machines claim, each session is in the tree once', () => {
	const ids = ['aaaaaaaa', 'bbbbbbbb', 'cccccccc'];
	const places = [null, 'box'].flatMap(machine => ids.map(id => ({id, machine})));
	const source = fc.tuple(fc.constantFrom(...ids), fc.constantFrom('here', 'box', 'gone', undefined));
	fc.assert(
		fc.property(fc.array(source, {minLength: 6, maxLength: 6}), sources => {
			const all = places.map(({id, machine}, index) => makeSession(id, {machine, ...from(...sources[index])}));
			expect(new Set(treeNodes(listing(all)).map(({id}) => id)).size).toBe(6);
			expect(treeLines(listing(all))).toHaveLength(6);
		}),
	);
});

test('the same words are the same message only while their sender has had no answer', () => {
	const now = 100 * minute;
	const draft = {machine: 'mmmmmmmm', to: 'tax', text: 'Go on.', from: {name: 'the user'}};
	const isRepeat = change => findRepeated([{...draft, isAnswered: false, ...change}], draft, now) !== undefined;
	const delivered = ago => ({standing: {state: 'delivered'}, heardAt: now - ago * minute});
	const killed = {process: {...thisProcess(), started: 'earlier'}};
	expect([{}, killed, delivered(9)].map(isRepeat)).toEqual([true, true, true]);
	const others = [
		{isAnswered: true},
		{process: thisProcess()},
		delivered(11),
		{to: 'cart'},
		{machine: 'nnnnnnnn'},
		{text: 'Stop.'},
		{from: {name: 'another agent', model: true}},
	];
	expect(others.filter(isRepeat)).toEqual([]);
});
