import fc from 'fast-check';
import {expect, test} from 'vitest';
import {listRequestRows} from '../../source/screen/components/request-layout.js';
import {noteFrame} from '../../source/screen/followers/request.js';
import {applyPatch} from '../../source/screen/reduce.js';
import {openPage} from '../../source/screen/state/request.js';
import {reveal} from '../../source/text/printable.js';
import {textWidth} from '../../source/text/width.js';
import {question} from '../features/requests/story.js';
import {drawFrame, stateWith, typed} from '../support/reducer.jsx';
import {aSession} from '../support/views.js';

const aRequest = (texts, questions = null) => ({
	id: 'r1',
	tool: 'Shell',
	summary: 'it',
	questions,
	lasting: [],
	lines: texts.map(text => ({kind: 'text', text})),
});
const numbered = amount => Array.from({length: amount}, (_, index) => `step ${index}.`);
const asking = request => ({sessions: [aSession('tax', {status: 'waiting', request})]});
const dialogOf = request => openPage({session: 'tax', name: 'tax', request});
const opened = request => stateWith(asking(request), {mode: dialogOf(request), size: {columns: 80, rows: 24}});

/** A frame is drawn, and then no key comes for a while. */
const rest = state =>
	state.mode.kind === 'request' ? {...state, mode: {...noteFrame(state.mode, state), readiness: 'ready'}} : state;

/** Types each burst of keys after a rest. */
function typeSlowly(start, ...bursts) {
	let state = start;
	const answers = [];
	for (const burst of bursts) {
		const step = typed(rest(state), burst);
		state = step.state;
		answers.push(...step.intents.flatMap(intent => intent.answer ?? []));
	}
	return {state, answers};
}

const short = opened(aRequest(['make']));

test('c opens a request, and says to attach where the dialog has none', () => {
	expect(typed(stateWith(asking(aRequest([]))), 'c').intents).toMatchObject([{type: 'show-request', request: 'r1'}]);
	expect(typed(stateWith(asking(null)), 'c').state.notice.text).toContain('Attach');
});

test('an answer takes a pick and then Enter', () => {
	expect(drawFrame(rest(short))).not.toContain('❯');
	expect(typeSlowly(short, '\r', '\r').answers).toEqual([]);
	expect(typeSlowly(short, '1', '\r').answers).toEqual([{kind: 'allow'}]);
	expect(typeSlowly(short, 'j', 'j', '\r').answers).toEqual([{kind: 'deny'}]);
	expect(typeSlowly(short, '3', '\r\r', 'just q 1', '\r').answers).toEqual([{kind: 'deny', reason: 'just q 1'}]);
});

test('no burst of keys answers, and no paste does', () => {
	const burst = fc.string({unit: fc.constantFrom(...'123jk Gx\r\t'), maxLength: 12});
	const several = opened(aRequest([], [question('Where?', ['Cart', 'Tax'], true)]));
	fc.assert(
		fc.property(fc.constantFrom(short, several), burst, (start, keys) => {
			expect(typed(start, keys).intents).toEqual([]);
			expect(typeSlowly(start, keys).answers).toEqual([]);
			expect(typeSlowly(start, `\u001b[200~${keys}\u001b[201~`, '\r').answers).toEqual([]);
		}),
		{seed: 1, numRuns: 300},
	);
});

test('a long request can be denied at once, and allowed only when every line has been drawn', () => {
	const long = opened(aRequest(numbered(50)));
	expect(typeSlowly(long, '2', '\r').answers).toEqual([{kind: 'deny'}]);
	expect(typeSlowly(long, 'G     ', '1', '\r').answers).toEqual([]);

	let state = long;
	let drawn = drawFrame(state);
	for (const keys of ['GGG', '   ', ' ']) {
		state = typeSlowly(state, keys).state;
		drawn += drawFrame(state);
	}
	expect(numbered(50).filter(line => !drawn.includes(line))).toEqual([]);
	expect(typeSlowly(state, '1', '\r').answers).toEqual([{kind: 'allow'}]);
});

test('a window that is too small to show a request has shown none of it', () => {
	expect(typeSlowly({...short, size: {columns: 20, rows: 24}}, '1', '\r').answers).toEqual([]);
});

test('rows hold every character of a line, and fit the panel', () => {
	const line = fc.string({unit: fc.constantFrom(...'ab   \t界😀\u202e\u001b\u200b\u00a0'), maxLength: 120});
	fc.assert(
		fc.property(line, fc.integer({min: 26, max: 90}), (text, columns) => {
			const rows = listRequestRows(dialogOf(aRequest([text])), columns).filter(({kind}) => kind === 'text');
			expect(rows.map(row => row.text).join('')).toBe(reveal(text));
			expect(reveal(text)).not.toMatch(/[\p{C}\u00a0]/u);
			for (const row of rows) expect(textWidth(row.mark + row.text)).toBeLessThanOrEqual(columns);
		}),
		{seed: 1},
	);
});

test("several questions are answered in turn, with ticks and the user's own words", () => {
	const start = opened(aRequest([], [question('How?', ['Up', 'Down']), question('Where?', ['Cart', 'Tax'], true)]));
	const {answers} = typeSlowly(start, '1', '\r', '\u001b[D', '2', '\r\r', 'j', ' ', '3', '\r', 'Refunds', '\r');
	expect(answers).toEqual([{kind: 'choose', choices: [['Down'], ['Cart', 'Refunds']]}]);
});

test.each([[['1']], [['3', '\r', 'why']]])('a request that changes under its dialog settles nothing: %j', keys => {
	const {state: before} = typeSlowly(short, ...keys);
	const {state} = applyPatch(before, {overview: {...before.overview, ...asking({...aRequest(['make']), id: 'r2'})}});
	expect(drawFrame(state)).toContain('no longer open');
	expect(typed(rest(state), '\r').intents).toEqual([]);
});
