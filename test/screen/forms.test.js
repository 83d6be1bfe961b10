import fc from 'fast-check';
import stringWidth from 'string-width';
import {describe, expect, test} from 'vitest';
import {applyPatch} from '../../source/screen/reduce.js';
import {layOutField} from '../../source/screen/state/field.js';
import {drawFrame, stateWith, typed} from '../support/reducer.jsx';
import {aHandoff, aSession} from '../support/views.js';

const size = {columns: 80, rows: 24};
const [review, stopSource, newLine, up] = ['\u0012', '\u0018', '\u001b\r', '\u001b[A'];
const paste = text => `\u001b[200~${text}\u001b[201~`;
const screenOf = (sessions, more, overview) => stateWith({sessions, ...overview}, {size, ...more});
const checkout = more => screenOf([aSession('checkout')], more);
const remembering = choices => ({starting: {remembered: {choices}}});
const select = (state, id) => applyPatch(state, {select: id}).state;
const drawAfter = (state, keys) => drawFrame(typed(state, keys).state);
const submit = (state, keys) => typed(state, `${keys}\r`).intents[0];

describe('a form', () => {
	test.each(['n', 'f', 'm'])('%s keeps the selected row in sight at 80x24, however much is typed', key => {
		const sessions = Array.from({length: 40}, (_, index) => aSession(`s${index}`));
		const frame = drawAfter(screenOf(sessions), `G${key}${paste('many words '.repeat(150))} the end`);
		expect(frame).toMatch(/❯ +○ s0 [\s\S]*the end/);
		expect(frame.split('\n')).toHaveLength(24);
	});

	test.each(['n', 'f', 'm'])('%s shows the last reply once, with room for the detail pane or without', key => {
		const preview = {session: 'checkout', lastReply: 'Half-up or half-even?'};
		for (const text of ['', 'many words '.repeat(150)]) {
			expect(drawAfter(checkout({preview}), key + paste(text)).match(/Last reply Half-up or half-even/g)).toHaveLength(
				1,
			);
		}
	});

	test('a prompt comes first, and takes lines by key, by backslash and by paste', () => {
		expect(submit(checkout(), `none${newLine}two\\\r${paste('three\r\nfour\n')}`).prompt).toBe('one\ntwo\nthree\nfour');
		expect(submit(checkout(), `nabc${newLine}d${up}X\u0005!\tpay`)).toMatchObject({prompt: 'aXbc!\nd', name: 'pay'});
		expect(drawAfter(checkout(), `mone${newLine}`)).toContain('This field takes only one line');
		expect(submit(checkout(), 'mC:\\').text).toBe('C:\\');
	});

	test('wrapping loses no character, fits the width, and leaves the caret a place', () => {
		const parts = fc.array(fc.constantFrom('a', 'word', ' ', ' ', '\n', '漢', '🧑‍💻'), {maxLength: 60, size: 'max'});
		fc.assert(
			fc.property(parts, fc.nat(60), fc.integer({min: 4, max: 20}), (pieces, place, columns) => {
				const value = pieces.join('');
				const caret = pieces.slice(0, place).join('').length;
				const {rows, caretRow} = layOutField({value, caret, takesLineBreaks: true}, columns);
				expect(rows.map(({text}) => text).join('')).toBe(value.replaceAll('\n', ''));
				for (const {start, text} of rows) {
					expect(value.startsWith(text, start)).toBe(true);
					expect(stringWidth(text)).toBeLessThanOrEqual(columns);
				}
				expect(stringWidth(value.slice(rows[caretRow].start, caret))).toBeLessThan(columns);
			}),
			{seed: 12},
		);
	});

	test('a field that does not apply is not shown, and what it held does not count', () => {
		expect(drawAfter(checkout(), 'f')).not.toMatch(/ {2}(File|Changes|Agent) /);
		expect(drawAfter(screenOf([aSession('old', {status: 'ended'})]), 'f')).not.toContain('keeps running');
		const withFile = 'f\t\t\u001b[D\tplan.md';
		expect(submit(checkout(), withFile).fork.from).toBe('plan.md');
		expect(submit(checkout(), `${withFile}${up} `).fork.from).toBeUndefined();
		expect(submit(checkout(), 'f\t\t\t\t\tside\t ').fork).toMatchObject({worktree: 'side', withChanges: true});
	});
});

describe('choices', () => {
	test('review and stopping the source take one key each, from the goal', () => {
		expect(submit(checkout(), `ftax${review}${stopSource}es`)).toMatchObject({
			fork: {goal: 'taxes', open: false, stopSource: true},
			remember: {receiver: 'keep', source: 'stop'},
		});
	});

	test('a remembered choice is shown as one, and one that is not on offer is passed over', () => {
		const state = checkout(remembering({source: 'stop', agent: 'gone', document: 'file', receiver: 'constructor'}));
		expect(drawAfter(state, 'f')).toMatch(/stops once the new one runs +as last time, ctrl\+x changes/);
		expect(submit(state, 'f').fork).toMatchObject({stopSource: true, open: true, agent: undefined});
		expect(submit(state, `f${stopSource}`).remember).toEqual({source: 'run'});
	});

	test('choices that arrive after a form has opened do not change it', () => {
		const {state} = applyPatch(typed(checkout(), 'f').state, remembering({source: 'stop'}));
		expect(submit(state, '').fork.stopSource).toBe(false);
	});

	test("another project's choices are not taken", () => {
		const state = checkout({starting: {remembered: {project: 'api', choices: {source: 'stop'}}}});
		expect(submit(state, 'f').fork.stopSource).toBe(false);
	});

	test('of a new session, only the model and the effort are kept', () => {
		const flags = '--permission-mode bypassPermissions --model=opus --add-dir / --effort high';
		expect(submit(checkout(), `n\tpay\t${flags}\tside`).remember).toEqual({flags: '--model opus --effort high'});
		const stored = checkout(remembering({flags: '--model opus --dangerously-skip-permissions'}));
		expect(submit(stored, 'n').args).toEqual(['--model', 'opus']);
		expect(submit(stored, 'n\t\t\u0015').remember).toEqual({flags: ''});
	});
});

describe('messages', () => {
	const ended = {status: 'ended', takesMessages: false};

	test('a line goes to every marked session, and uses up the marks', () => {
		const {state} = typed(screenOf(['a', 'b', 'c'].map(id => aSession(id))), '*j**j*');
		expect(drawFrame(state)).toContain('2 marked. Press m');
		expect(drawAfter(state, 'm')).toMatch(/Message to 2 marked sessions.*\n│ a, c /);
		const sent = typed(state, 'mhello\r');
		expect(sent.intents).toMatchObject([{to: [{id: 'a'}, {id: 'c'}], text: 'hello'}]);
		expect(sent.state.starting.marked).toEqual([]);
	});

	test.each([
		[ended, 'has ended, so it takes no messages. Press r to resume it'],
		[{takesMessages: false, host: null}, 'it takes no messages. Use its own terminal'],
	])('a session that takes none says why before anything is typed', (more, reason) => {
		const state = screenOf([aSession('checkout', more)]);
		for (const key of 'm*') expect(drawAfter(state, key)).toContain(reason);
		expect(typed(state, ' ').state.mode.items.map(({key}) => key)).not.toContain('m');
	});

	test('an ended row whose process went on leads to the live conversation', () => {
		const state = screenOf([aSession('after'), aSession('before', {...ended, successor: 'after'})]);
		expect(submit(select(state, 'before'), 'mhello').to).toEqual([{id: 'after', name: 'after', takesLines: true}]);
	});

	test('marks are refused in the view of all projects', () => {
		const projects = [{project: {id: 'api', root: '/api'}, sessions: [aSession('far')]}];
		const state = select(checkout({projects, view: 'projects'}), 'far');
		expect(drawAfter(state, '*')).toContain('Marks hold within one project');
		expect(drawAfter({...state, starting: {marked: ['checkout']}}, 'm')).toContain('Sessions are marked');
	});

	test('the notice has each receipt or refusal, and the worst of many', () => {
		const messages = Array.from({length: 9}, (_, index) => ({id: `m${index}`, state: index ? 'delivered' : 'queued'}));
		const sendings = [...messages.map(({id}) => ({to: id, message: id})), {to: 'old', refusal: 'it has ended'}];
		const draw = some => drawFrame(screenOf([], {notice: {text: '', follows: {sendings: some}}}, {messages}));
		expect(draw(sendings.slice(-2))).toMatch(/m8: delivered\n Message to old: refused, it has ended/);
		expect(draw(sendings)).toMatch(/old: refused.*\n.*m0: queued[\s\S]*The others: 5 delivered/);
	});
});

describe('a notice', () => {
	const fork = {text: 'Began', follows: {handoff: 'h', opens: true}};
	const drawFork = (handoff, ...sessions) => {
		const handoffs = [aHandoff('h', {task: 'main', source: 'checkout', ...handoff})];
		return drawFrame(select(screenOf([aSession('checkout'), ...sessions], {notice: fork}, {handoffs}), 'h'));
	};

	test('of a fork names its source, then its receiver, and gives way to the failure', () => {
		expect(drawFork({scribe: {startedAt: 0, characters: 0}})).toContain('Forking checkout: writing the handoff');
		expect(drawFork({receivers: ['r']}, aSession('r', {name: 'checkout-2'}))).toContain(
			'Forked checkout into checkout-2',
		);
		expect(drawFork({failure: 'no credit'})).toMatch(/The fork of checkout failed: no credit\n Press o to go on/);
	});

	test.each([
		[{}, /Started pay/],
		[{error: 'no credit'}, /pay failed: no credit\n Press enter to attach/],
		[{status: 'ended', failure: 'it crashed'}, /pay failed: it crashed\n Press enter to choose/],
	])('of a start follows the session', (more, shown) => {
		const notice = {text: 'Started pay', follows: {session: 'pay'}};
		expect(drawFrame(screenOf([aSession('pay', more)], {notice}))).toMatch(shown);
	});
});
