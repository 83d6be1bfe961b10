import {expect, test} from 'vitest';
import {keyTable, listGroups} from '../../source/screen/keys/table.js';
import {applyPatch} from '../../source/screen/reduce.js';
import {drawFrame, stateWith, typed} from '../support/reducer.jsx';
import {aHandoff, aSession} from '../support/views.js';

const limited = {agent: 'other', agentLacks: ['status', 'messages', 'resume', 'transcript', 'scribe']};
const withSession = more => stateWith({sessions: [aSession('checkout', more)]});
const footer = state => drawFrame(state).split('\n').at(-1).trim();

test('no key has two meanings in one place', () => {
	const places = [listGroups, ...keyTable.map(group => [group])];
	for (const groups of places) {
		const keys = groups.flatMap(group => group.bindings).flatMap(binding => binding.keys);
		expect(keys).toEqual([...new Set(keys)]);
	}
});

test.each([
	['f', stateWith({}), 'Select a session first'],
	['a', withSession(), 'Select a handoff first'],
	['r', withSession(), 'This session is still running'],
	['u', withSession(), 'There is no archive or hide to undo'],
	['x', withSession({status: 'ended'}), 'This session has ended already'],
	['v', stateWith({handoffs: [aHandoff('tax', {documentExists: false})]}), 'has no document to show'],
	['m', withSession(limited), 'This other session takes no messages'],
	['r', withSession({...limited, status: 'ended'}), 'Forkline cannot resume this other session'],
])('%s says why it does not apply, until the next key', (key, start, reason) => {
	const {state, intents} = typed(start, key);
	expect([intents, state.mode.kind]).toEqual([[], 'browse']);
	expect(drawFrame(state)).toContain(reason);
	expect(drawFrame(typed(state, 'j').state)).not.toContain(reason);
});

test("a dialog's key says why too, and typing goes on", () => {
	const {state} = typed(withSession(), 'mab\t');
	expect(drawFrame(state)).toContain('This form has only one field');
	expect(drawFrame(typed(state, 'c').state)).not.toContain('only one field');
	expect(typed(state, 'c\r').intents).toMatchObject([{type: 'send', text: 'abc'}]);
});

test.each([
	['', 'enter attach  n new  f fork  m message  x stop  / find  tab handoffs  ? help  q quit'],
	['m', 'enter done  esc cancel'],
	['f\t\t', 'enter done  esc cancel  tab next field  ← → change'],
	['/', 'enter keep  esc clear'],
	[' ', 'j k move  enter choose  esc back'],
	['?', 'j k scroll  space page  / search  esc back'],
	['p', 'esc back  enter attach  n new  f fork  m message  x stop  / find  tab handoffs  ? help'],
])('after %j the footer has the keys that apply', (keys, hints) => {
	expect(footer(typed(withSession(), keys).state)).toBe(hints);
});

test('what an agent cannot do is not offered', () => {
	expect(footer(withSession(limited))).not.toContain('message');
	expect(drawFrame(withSession(limited))).toContain('running: other, which takes no');
	expect(drawFrame(typed(withSession(limited), 'f').state)).toContain('This other session cannot write its handoff');
	expect(typed(withSession(limited), 'f\r').intents).toMatchObject([{fork: {noModel: true}}]);
	expect(drawFrame(typed(withSession(limited), 'x').state)).not.toContain('can be resumed');
	const endedMenu = typed(withSession({...limited, status: 'ended'}), '\r').state.mode;
	expect(endedMenu.items.map(({label}) => label)).toEqual(['Fork it']);
});

test('what could not be found out is said, and never shown as fine', () => {
	expect(drawFrame(stateWith({listingFailure: 'it timed out'}))).toContain(
		'Could not list the running sessions: it timed out',
	);
	const drawDirty = dirty => drawFrame(applyPatch(withSession(), {preview: {session: 'checkout', dirty}}).state);
	expect(drawDirty(0)).toContain('clean');
	expect(drawDirty('unknown')).toContain('changes unknown: git failed');
});
