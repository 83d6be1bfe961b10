import {stripVTControlCharacters} from 'node:util';
import fc from 'fast-check';
import stringWidth from 'string-width';
import {expect, test} from 'vitest';
import {namedChange} from '../../source/git/diff.js';
import {documentLines} from '../../source/screen/components/handoff-details.js';
import {ConversationLoader} from '../../source/screen/followers/load-source.js';
import {openDiff} from '../../source/screen/reader/diff.js';
import {wrapLine} from '../../source/screen/reader/layout.js';
import {openReader} from '../../source/screen/reader/reader.js';
import {findRanges, highlight} from '../../source/screen/reader/search.js';
import {applyPatch} from '../../source/screen/reduce.js';
import {splitWords} from '../../source/text/case-fold.js';
import {drawFrame, stateWith, typed} from '../support/reducer.jsx';
import {aHandoff, aSession, now} from '../support/views.js';

const size = {columns: 80, rows: 14};
const range = length => Array.from({length}, (_, index) => index + 1);
const after = (state, keys) => typed(state, keys).state;
const firstRow = state => drawFrame(state).split('\n')[2].slice(2, -1).trim();

const turnPassages = turn => [
	{turn, role: 'user', at: now + turn, text: `question ${turn}`},
	{turn, role: 'assistant', at: now + turn, text: turn % 10 === 0 ? `**Die** Straße ${turn}` : `answer ${turn}`},
];
const turns = (first, last) =>
	range(last)
		.slice(first - 1)
		.flatMap(turnPassages);

/** A screen with a conversation open, which takes keys and the conversation's pieces in any order. */
function openConversation(session = aSession('checkout')) {
	const screen = {state: after(stateWith({sessions: [session]}, {size}), 't')};
	const update = patch => Object.assign(screen, {state: applyPatch(screen.state, patch).state});
	const pieces = new ConversationLoader({getState: () => screen.state, update}, screen.state.mode.source);
	pieces.take({type: 'opened', origin: {speaker: 'Claude', kind: 'transcript', handoff: null}});
	return Object.assign(screen, {
		type: keys => Object.assign(screen, {state: after(screen.state, keys)}),
		frame: () => drawFrame(screen.state),
		giveEnd: passages =>
			pieces.take({
				type: 'excerpt',
				isNumbered: false,
				passages: passages.map(each => ({...each, turn: each.turn - 30})),
			}),
		give(start, passages) {
			pieces.take({type: 'passages', start, passages, percent: 99});
			pieces.take({type: 'caught-up'});
		},
	});
}

test('a conversation shows no turn number until it is known, keeps its place, and follows only from the end', () => {
	const screen = openConversation();
	screen.giveEnd(turns(31, 39));
	expect(screen.frame()).toContain('answer 39');
	expect(screen.type('[[').frame()).not.toContain('Turn');
	expect(screen.frame().split('\n')[3]).toContain('question 37');
	screen.give(0, turns(1, 39));
	expect(firstRow(screen.state)).toMatch(/^Turn 37 · You/);
	screen.give(78, turns(40, 44));
	expect(firstRow(screen.state)).toMatch(/^Turn 37/);
	expect(firstRow(screen.type(']').state)).toMatch(/^Turn 38/);
	screen.type('G').give(88, turns(45, 46));
	expect(screen.frame()).toMatch(/Turn 46 of 46 · following.*answer 46/s);
});

test('a search or a jump to the start waits for the rest of the conversation', () => {
	const screen = openConversation();
	screen.giveEnd(turns(31, 39));
	expect(screen.type('/die STRASSE').frame()).toContain('still reading');
	screen.give(0, turns(1, 39));
	expect(screen.type('\r').frame()).toContain('Die Straße 30');
	expect(screen.type('NN').frame()).toContain('Die Straße 10');
	expect(screen.type('N').frame()).toMatch(/Die Straße 30.*Went on from the end/s);

	const other = openConversation();
	other.giveEnd(turns(31, 39));
	other.type('g').give(0, turns(1, 39));
	expect(firstRow(other.state)).toMatch(/^Turn 1 · /);
});

test('fork, attach and resume are one key away, and enter resumes nothing', () => {
	const live = openConversation().state;
	const ended = openConversation(aSession('checkout', {status: 'ended'})).state;
	expect(typed(live, '\r').intents).toEqual([{type: 'attach', session: 'checkout'}]);
	expect(typed(ended, '\rr').intents).toEqual([{type: 'resume', session: 'checkout'}]);
	expect(typed(ended, 'f\r').intents).toMatchObject([{type: 'fork', fork: {source: 'checkout'}}]);
});

test('any text fits the reader at any size, and controls nothing', () => {
	const word = fc.constantFrom(
		'漢字',
		'🧑‍💻',
		'e\u0301',
		'\u001b[2J',
		'&#27;[2J',
		'\u202e',
		'\n',
		'\n- ',
		'**',
		'```',
		' ',
		'x'.repeat(90),
	);
	const passage = fc.record({
		role: fc.constantFrom('user', 'assistant', 'command', 'message'),
		text: fc.string({unit: word, maxLength: 30}),
	});
	const sizes = fc.record({columns: fc.integer({min: 30, max: 100}), rows: fc.integer({min: 7, max: 20})});
	const keys = fc.string({
		unit: fc.constantFrom('j', 'k', 'g', 'G', '[', ']', ' ', 'b', '/漢\r', 'N', '/X'),
		maxLength: 6,
	});
	fc.assert(
		fc.property(fc.array(passage, {maxLength: 5}), keys, sizes, (passages, input, size) => {
			const screen = openConversation();
			screen.give(
				0,
				passages.map((each, index) => ({...each, turn: index + 1, at: index})),
			);
			const lines = drawFrame({...screen.type(input).state, size}).split('\n');
			expect(lines).toHaveLength(size.rows);
			for (const line of lines.filter(each => /^[┌│└]/.test(each))) expect(stringWidth(line), line).toBe(size.columns);
			expect(
				JSON.stringify(
					screen.state.mode.reader?.blocks.map(each => each.render()) ??
						screen.state.mode.blocks.map(each => each.render()),
				),
			).not.toMatch(/u001b\[2J|\u202e/);
		}),
		{numRuns: 40, seed: 12},
	);
});

test.each([
	['Die STRAẞE hier', 'strasse', ['STRAẞE']],
	['İSTANBUL, ıstanbul', 'istanbul', ['İSTANBUL', 'ıstanbul']],
	['ΟΔΟΣ 修复购物车', 'οδοσ 购物', ['ΟΔΟΣ', '购物']],
	['cafe\u0301 ﬁle', 'CAFÉ file', ['cafe\u0301', 'ﬁle']],
])('in %j, %j marks %j', (text, query, marked) => {
	expect(findRanges(text, splitWords(query)).map(({start, end}) => text.slice(start, end))).toEqual(marked);
});

test('a match is marked across a wrap and across styles, and no text changes', () => {
	const line = '  • keep \u001b[1mwhole\u001b[22m cents always';
	const ranges = findRanges(line, ['whole cents']);
	const rows = wrapLine(line, 16);
	const painted = rows.map(row => highlight(row, ranges));
	expect(painted.map(stripVTControlCharacters)).toEqual(['  • keep whole', 'cents always']);
	expect(painted.map(text => text.split('\u001b[0m')[1].replace(/\u001b\[\d+m/g, ''))).toEqual([
		'whole',
		'cents always',
	]);
});

test('the help and documents have the same search, and cancelling it goes back', () => {
	const start = applyPatch(
		stateWith({}, {size}),
		openReader(
			'Text',
			range(100).map(line => `line ${line}.`),
		),
	).state;
	expect(drawFrame(after(start, '/LINE 70'))).toContain('line 70.');
	expect(drawFrame(after(start, '/line 700'))).toContain('no match');
	expect(drawFrame(after(start, '/line 700\u007f\r'))).toContain('line 70.');
	expect(firstRow(after(start, 'j/line 70\u001b'))).toBe('line 2.');
});

test('a diff lists its files and commits, and steps by file and hunk', () => {
	const hunk = (name, at) => [`@@ ${name} ${at} @@`, ...range(12).map(line => `+${line}`)];
	const file = name => ({
		...namedChange(name, 'M'),
		added: 24,
		removed: 0,
		lines: [...hunk(name, 1), ...hunk(name, 2)],
	});
	const branch = {
		base: 'main',
		commitCount: 1,
		commits: [{id: 'abc1234', at: now, subject: 'Add tax'}],
	};
	const files = [file('a'), {...file('b'), status: 'R', from: 'old\u001b'}];
	const changes = {name: 'checkout', dirty: 1, scope: 'branch', scopes: ['branch'], files, branch, comments: []};
	const start = stateWith({}, {size, mode: openDiff('checkout', changes, now)});
	expect(drawFrame(start)).toMatch(/1 dirty file, \+48 -0.*abc1234 now Add tax.*M \+24 -0 +a.*R \+24 -0 +old� → b/s);
	const atCursor = keys => /❯\s*([^│]*?) *│/.exec(drawFrame(after(start, keys)))[1];
	const lines = [']', ']]', '}}', ']]{', ']]}['].map(atCursor);
	expect(lines).toEqual(['a', 'old� → b  renamed', '@@ a 2 @@', '@@ a 2 @@', lines[1]]);
});

test('find goes on from the names into the matches, and comes back to them', () => {
	const match = {
		session: 'old',
		sessionName: 'old',
		handoff: null,
		project: '/shop',
		store: '/store',
		role: 'user',
		at: now,
	};
	const matches = [7, 9].map(turn => ({...match, turn, text: `${'before '.repeat(11)}the tax of turn ${turn}`}));
	const finding = after(stateWith({sessions: [aSession('tax'), aSession('old')]}, {size}), '/tax');
	const found = {request: 'here tax', matches, read: null, more: false, warnings: [], isDone: true};
	const start = applyPatch(finding, {mode: {...finding.mode, found}}).state;
	expect(drawFrame(start)).toMatch(/2 matches.*old +turn 7 .*the tax of turn 7/s);
	expect(after(start, '\r').mode.kind).toBe('browse');
	expect(drawFrame(after(start, '\t')).match(/❯ \w*/g)).toEqual(['❯ old']);
	const reading = after(start, '\u001b[B\u001b[B\r');
	expect(reading.mode.source).toEqual({
		kind: 'conversation',
		project: '/store',
		session: 'old',
		match: {turn: 9, at: now},
	});
	const back = after(reading, 'q');
	expect([back.filter.text, back.mode.found.chosen]).toEqual(['tax', 1]);
	// Matches of earlier words are neither shown nor opened.
	expect(drawFrame(after(back, 'i'))).not.toContain('turn 7');
	expect(after(back, 'i\r').mode.kind).toBe('browse');
});

test("a ready handoff's pane has its verdict, line and text, and it opens or is edited with one key", () => {
	const handoffs = [aHandoff('first', {archived: true}), aHandoff('tax', {previous: 'first'})];
	const document = {
		handoff: 'tax',
		lines: ['Round half-even.'],
		verdict: {word: 'drifted', isSafe: true, reasons: ['1 new commit']},
	};
	const start = stateWith({handoffs}, {document});
	expect(drawFrame(start)).toMatch(/drifted: 1 new commit.*first → this.*o open {2}i edit.*Round half-even/s);
	for (const room of range(8)) expect(documentLines(handoffs[1], start, 40, room - 1).length).toBeLessThan(room);
	for (const keys of ['o', '\r', 'vo'])
		expect(typed(start, keys).intents).toEqual([{type: 'open', handoff: 'tax', again: false}]);
	for (const keys of ['i', 'vi'])
		expect(typed(start, keys).intents).toEqual([{type: 'edit', handoff: 'tax', open: false}]);
});
