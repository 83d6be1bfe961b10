import fc from 'fast-check';
import {expect, onTestFinished, test, vi} from 'vitest';
import {ConversationLoader} from '../../source/screen/followers/load-source.js';
import {startReader} from '../../source/screen/reader/reader.js';
import {applyPatch} from '../../source/screen/reduce.js';
import {drawFrame, stateWith, typed} from '../support/reducer.jsx';
import {aSession, now} from '../support/views.js';

const filler = 'plain words\n\n'.repeat(300);

/** 1,000 turns of 4 kB, of which the first few hundred fit in memory. */
const passages = Array.from({length: 1000}, (_, index) => index + 1).flatMap(turn => [
	{turn, role: 'user', at: now + turn, text: `question ${turn}.`},
	{
		turn,
		role: 'assistant',
		at: now + turn,
		text: `${filler}${turn % 300 === 0 ? '**Die** Straße' : 'answer'} ${turn}.`,
	},
]);

function open(mode = startReader('checkout', {kind: 'conversation', session: 'checkout'})) {
	const screen = {state: stateWith({sessions: [aSession('checkout')]}, {size: {columns: 80, rows: 14}, mode})};
	const update = patch => Object.assign(screen, {state: applyPatch(screen.state, patch).state});
	const pieces = new ConversationLoader({getState: () => screen.state, update}, mode.source);
	onTestFinished(() => pieces.close());
	pieces.take({type: 'opened', origin: {speaker: 'Claude', kind: 'transcript', handoff: null}});
	return Object.assign(screen, {
		pieces,
		type: keys => drawFrame(Object.assign(screen, {state: typed(screen.state, keys).state}).state),
		give(all, from = 0) {
			for (let start = from; start < all.length; start += 20)
				pieces.take({type: 'passages', start, passages: all.slice(start, start + 20), percent: 50});
			pieces.take({type: 'caught-up'});
			return screen;
		},
	});
}

test('a conversation that is mostly on disk reads as one in memory does, which it is if the disk takes nothing', () => {
	const onDisk = open().give(passages);
	vi.stubEnv('TMPDIR', '/dev/null');
	onTestFinished(() => vi.unstubAllEnvs());
	const inMemory = open().give(passages);
	expect([onDisk, inMemory].map(({state}) => Array.isArray(state.mode.blocks))).toEqual([false, true]);
	const key = fc.constantFrom(...'jkgG[] bnN', '/die strasse\r', '/question 777.\r', '/absent\u001b');
	fc.assert(
		fc.property(key, pressed => void expect(onDisk.type(pressed)).toBe(inMemory.type(pressed))),
		{numRuns: 80, seed: 12},
	);
});

test('the place is kept when the conversation grows, or is read again', () => {
	const screen = open().give(passages);
	expect(screen.type('/die STRASSE\r')).toMatch(/Turn 900 of 1000.*Die Straße 900/s);
	const more = [...passages, {turn: 1001, role: 'user', at: now + 1001, text: 'One more.'}];
	expect(screen.give(more, 1980).type('')).toMatch(/Turn 900 of 1001.*Die Straße 900/s);
	expect(screen.give(more.slice(2)).type('')).toMatch(/Turn 900 of 1001.*Die Straße 900/s);
	expect(screen.type('N')).toContain('Die Straße 600');
});

test('a match is shown though it lies past the excerpt of its turn, in the middle of a very long text', () => {
	const long = `${'a line\n'.repeat(50_000)}the walrus\n${'a line\n'.repeat(50_000)}`;
	const all = [...passages.slice(0, 3), {turn: 2, role: 'assistant', at: 7, text: long}, ...passages.slice(4)];
	const source = {kind: 'conversation', session: 'checkout', match: {turn: 2, at: 7}};
	const screen = open({...startReader('checkout', source), search: {text: 'walrus', terms: ['walrus']}});
	screen.pieces.take({type: 'excerpt', isNumbered: true, passages: all.slice(2, 3)});
	expect(screen.give(all).type('')).toMatch(/Turn 2 of 1000.*a line.*the walrus.*a line/s);
});

test("what was taken back is marked, and the user's own command is under their name", () => {
	const frame = open()
		.give([
			{turn: 1, role: 'command', form: 'shell', at: now, text: '$ ls'},
			{turn: 1, role: 'assistant', at: now, text: 'Kept.'},
			{turn: 1, role: 'assistant', at: now, text: 'Dropped.', takenBack: true},
		])
		.type('');
	expect(frame).toMatch(/You \(shell\).*\$ ls.*Claude[^\n]*\n[^\n]*Kept.*Claude[^\n]* · taken back.*Dropped/s);
});
