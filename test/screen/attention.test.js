import fc from 'fast-check';
import {expect, test} from 'vitest';
import {applyPatch} from '../../source/screen/reduce.js';
import {drawFrame, stateWith, typed} from '../support/reducer.jsx';
import {aFork, aHandoff, aSession, now} from '../support/views.js';

const ended = {status: 'ended', host: null};
const chain = [
	aSession('first', ended),
	aFork('second', 'first', ended),
	aFork('third', 'second', ended),
	aFork('fourth', 'third'),
];
const ids = ({rows}) => rows.map(({id}) => id);

test('a line shows as its live end, unfolds, and folds again from any of its rows', () => {
	const state = stateWith({sessions: [...chain, aSession('newer', {...ended, createdAt: now + 1})]});
	expect(ids(state)).toEqual(['fourth', 'newer']);
	expect(drawFrame(state)).toMatch(/❯ ○ fourth ↰3 +idle/);
	expect(ids(typed(state, 'l').state)).toEqual(['first', 'second', 'third', 'fourth', 'newer']);
	const {state: again} = typed(state, 'lkkh');
	expect([ids(again), again.selected.sessions]).toEqual([['fourth', 'newer'], 'fourth']);
	expect(typed(state, '/second\r').state.selected.sessions).toBe('second');
});

test('no session that runs or wants the user is folded away, and each other is drawn or counted once', () => {
	const node = fc.record({
		source: fc.option(fc.nat(), {nil: undefined, freq: 4}),
		more: fc.constantFrom({}, ended, ended, {...ended, unread: true}, {...ended, cutOff: true}),
	});
	fc.assert(
		fc.property(fc.array(node, {maxLength: 14}), nodes => {
			const sessions = nodes.map(({source, more}, index) =>
				index > 0 && source !== undefined
					? aFork(`s${index}`, `s${source % index}`, more)
					: aSession(`s${index}`, more),
			);
			const {rows} = stateWith({sessions});
			const isActive = ({status, unread, cutOff}) => status !== 'ended' || unread || cutOff;
			expect(ids({rows})).toEqual(expect.arrayContaining(sessions.filter(isActive).map(({id}) => id)));
			expect(rows.flatMap(({id, earlier = []}) => [id, ...earlier]).sort()).toEqual(sessions.map(({id}) => id).sort());
		}),
	);
});

const day = () =>
	stateWith(
		{
			sessions: [
				aSession('tax', {unread: true, activity: 'Half-up or half-even?'}),
				aSession('docs', {unread: true, error: 'Credit balance too low'}),
				aSession('checkout', {status: 'working', activity: 'Editing cart.ts'}),
				aSession('refunds', {status: 'waiting', activity: 'Bash: pnpm db:migrate'}),
				aSession('quiet'),
			],
		},
		{
			size: {columns: 80, rows: 24},
			elsewhere: [
				{project: {id: 'store', root: '/api'}, sessions: [aSession('auth', {unread: true, changedAt: now + 1})]},
			],
		},
	);

test('the rows, the header and the notice say who wants the user, and why', () => {
	const frame = drawFrame(day());
	expect(frame).toMatch(/1 needs you · 1 failed · 1 done +api: 1 done/);
	expect(frame).toMatch(/◆ refunds +needs you Bash: pnpm db:migrate/);
	expect(frame).toMatch(/● checkout +working +Editing cart.ts/);
	expect(frame).toMatch(/✗ docs +failed +Credit balance too low/);
	expect(frame).toMatch(/✓ tax +done +Half-up or half-even\?/);
	expect(frame).toContain('refunds needs you: Bash: pnpm db:migrate  w goes there');
	expect(frame.split('\n').at(-1)).toMatch(/enter attach {2}n new {2}f fork {2}m message.*\? help/);
});

test('w walks one queue, and leaves the project for the rest of it', () => {
	const visited = ['w', 'ww', 'www'].map(keys => typed(day(), keys).state.selected.sessions);
	expect(visited).toEqual(['refunds', 'docs', 'tax']);
	expect(typed(day(), 'wwww').intents).toEqual([{type: 'switch-project', project: 'store', session: 'auth'}]);
	expect(typed(day(), '/quiet\r2w').state).toMatchObject({view: 'sessions', selected: {sessions: 'refunds'}});
});

test('a row says that its turn was cut off, and that a message failed', () => {
	const message = (id, state, reason) => ({id, to: 'cart', text: id, state, reason, queuedAt: now});
	const overview = {sessions: [aSession('cart', {interrupted: true})], messages: [message('a', 'failed', 'it ended')]};
	const state = stateWith(overview);
	expect(drawFrame(state)).toMatch(/cart +idle +Cut off mid-turn · 1 message failed/);
	const messages = [...overview.messages, message('b', 'delivered'), message('c', 'failed', 'withdrawn')];
	expect(drawFrame(applyPatch(state, {overview: {...state.overview, messages}}).state)).not.toContain('message failed');
});

test("the pane has a session's tokens and its line's, and dollars only where all are given", () => {
	const usage = costUsd => ({input: 1000, output: 500, cacheRead: 9000, cacheWrite: 0, costUsd});
	const draw = (first, second, scribe) =>
		drawFrame(
			stateWith({
				sessions: [
					aSession('old', {...ended, usage: first}),
					aFork('new', 'old', {usage: second, handoff: 'h', host: null}),
				],
				handoffs: [aHandoff('h', {receivers: ['new'], usage: scribe})],
			}),
		);
	expect(draw(usage(1), usage(0.25))).toMatch(/Tokens +10k in \(9k cached\), 500 out, \$0.25/);
	expect(draw(usage(1), usage(0.25))).toMatch(/In all +2 sessions: 20k in \(18k cached\), 1k out, \$1.25/);
	expect(draw(usage(1), usage(null), usage(undefined))).toMatch(/2 sessions: 30k in \(27k cached\), 2k out +│/);
	expect(draw(null, usage(null))).toContain('2 sessions: at least 10k in');
});

test('a session that has ended with an unread turn says both', () => {
	expect(drawFrame(stateWith({sessions: [aSession('cart', {...ended, unread: true})]}))).toContain(
		'done, and has ended',
	);
	expect(drawFrame(stateWith({sessions: [aSession('cart', {...ended, unread: true, cutOff: true})]}))).toMatch(
		/✓ cart +cut off/,
	);
});

test('a long name gets the room of a wide terminal', () => {
	const name = 'rework-the-refund-flow-for-partial-orders';
	expect(drawFrame(stateWith({sessions: [aSession(name)]}, {size: {columns: 200, rows: 50}}))).toContain(
		`○ ${name} idle`,
	);
});

test('a session that goes into a line takes the cursor to its end', () => {
	const state = typed(stateWith({sessions: [aSession('old'), aFork('new', 'old'), aSession('other')]}), 'j').state;
	const sessions = [aSession('old', ended), aFork('new', 'old'), aSession('other')];
	expect(applyPatch(state, {overview: {...state.overview, sessions}}).state.selected.sessions).toBe('new');
});
