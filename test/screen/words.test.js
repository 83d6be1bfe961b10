// What a newcomer reads on the screen: the help, the menus, the fork form and the details of a handoff.
import {describe, expect, test} from 'vitest';
import {buildKeymap} from '../../source/screen/keys/keymap.js';
import {keyTable} from '../../source/screen/keys/table.js';
import {renderBlock} from '../../source/screen/reader/layout.js';
import {drawFrame, stateWith, typed} from '../support/reducer.jsx';
import {aFork, aHandoff, aSession, now} from '../support/views.js';

const small = {size: {columns: 80, rows: 24}};
const drawAfter = (state, keys) => drawFrame(typed(state, keys).state);

const withSession = (more, screen) => stateWith({sessions: [aSession('checkout', more)]}, {...small, ...screen});
const withHandoff = more => stateWith({handoffs: [aHandoff('tax', more)]}, small);

const writing = {state: 'pending', documentExists: false, generation: null, scribe: {startedAt: now, characters: 0}};
const delivered = {state: 'consumed', firstLineDelivered: true, receivers: ['tax'], receipts: {tax: now}};

/** The screen on the row of a session that was opened on a handoff. */
function withReceiver(handoff, session) {
	const sessions = [aFork('tax', 'gone', {handoff: 'h', ...session})];
	return stateWith({sessions, handoffs: [aHandoff('h', {receivers: ['tax'], ...handoff})]}, small);
}

describe('help', () => {
	test('opens with the keys of a usual day, a line each, and then a heading', () => {
		const lines = drawAfter(withSession(), '?').split('\n');
		const firstWords = lines.slice(2, 17).map(line => line.slice(2).split(' ')[0]);
		expect(firstWords).toEqual([
			'A',
			'n',
			'enter',
			'w',
			'c',
			'f',
			'm',
			'a',
			'x',
			'/',
			'tab',
			'space',
			'q',
			'',
			'Answer',
		]);
	});

	test('lists every key once', () => {
		const lines = typed(withSession(), '?').state.mode.blocks.flatMap(renderBlock);
		const listed = lines.flatMap(line => /^(.+?) {2}/.exec(line)?.[1] ?? []);
		const all = keyTable.flatMap(({bindings}) => bindings).map(({keys}) => keys.join(' '));
		expect(listed.sort()).toEqual(all.sort());
	});

	test('shows the key that the user has set', () => {
		expect(drawAfter(withSession({}, {keymap: buildKeymap({fork: 'F'})}), '?')).toMatch(/│ F +Fork this session/);
	});
});

test.each([
	['x', 'Stop this session', withSession()],
	['x', 'Stop writing this handoff', withHandoff(writing)],
	['a', 'Archive this handoff', withHandoff()],
	['a', "Bring back this session's handoff", withReceiver({...delivered, archived: true})],
	['(enter)?', 'Attach to this session', withSession()],
	['(enter)?', 'Resume or fork this ended session', withSession({status: 'ended'})],
	['(enter)?', 'Open a new session on this handoff', withHandoff()],
])('the help and the menu say of %s: %s', (key, words, state) => {
	for (const opener of '? ') expect(drawAfter(state, opener)).toMatch(new RegExp(`${key} +${words} +│`));
});

test.each([
	['a session', withSession()],
	['a fork under way', withHandoff(writing)],
	['a failed fork', withHandoff({...writing, scribe: null, source: 'checkout', failure: 'no credit'})],
	['a ready handoff', withHandoff()],
	['a delivered handoff', withReceiver(delivered)],
])('the row, form, menus and notices of %s need no word of the reference', (_, state) => {
	const internal = /\b(scribe|receiver|receipt|generation|task|line of work|consumed)/i;
	for (const keys of ['', '2', ' ', 'f', 'o', 'a', 'x', 'i']) expect(drawAfter(state, keys)).not.toMatch(internal);
	expect(keyTable.flatMap(({bindings}) => bindings).filter(({help}) => internal.test(help))).toEqual([]);
});

describe('the details of a delivery', () => {
	test.each([
		['pending', withHandoff(writing)],
		['ready', withHandoff()],
		['ready', withReceiver({}, {status: 'starting'})],
		['delivered', withReceiver(delivered)],
	])('are left out while all goes well: %s', (word, state) => {
		expect(drawFrame(state)).toMatch(new RegExp(`Handoff +${word}`));
		expect(drawFrame(state)).not.toMatch(/Document|First line/);
	});

	test.each([
		[/✓ exists.*✓ delivered .*only the hook saw it/s, {...delivered, hookOnlyReceivers: ['tax']}, {}],
		[/✓ exists.*\? unconfirmed/s, {unconfirmed: true}, {}],
		[/✓ exists.*✗ not delivered.*a hook blocked it/s, {failure: 'a hook blocked it'}, {status: 'working'}],
		[/✓ exists.*✗ not delivered/s, {}, {status: 'waiting'}],
		[/✓ exists.*✗ not delivered/s, {...delivered, receipts: {other: now}}, {status: 'starting'}],
		[/✗ gone.*✓ delivered/s, {...delivered, state: 'missing', documentExists: false}, {}],
	])('show when it fails or is in doubt: %s', (facts, handoff, session) => {
		expect(drawFrame(withReceiver(handoff, session))).toMatch(facts);
	});
});
