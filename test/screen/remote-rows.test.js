// Far rows, the forms' Agent and Machine, and a usage limit, with no terminal.
import {expect, test} from 'vitest';
import {findIntentMachine} from '../../source/screen/state/machines.js';
import {drawFrame, stateWith, typed} from '../support/reducer.jsx';
import {aHandoff, aSession, now} from '../support/views.js';

const size = {columns: 80, rows: 24};
const agents = ['claude', 'codex', 'gemini'];
const machines = [{name: 'box', installedAgents: ['claude', 'gemini']}];
const afar = more => aSession('box:tax', {machine: 'box', cwd: 'box:/shop', ...more});
const screenOf = (session, overview, more) =>
	stateWith({sessions: [session], agents, machines, ...overview}, {size, ...more});
const submit = (state, keys) => typed(state, `${keys}\r`).intents[0];
const outOfTouch = {machine: 'box', heardAt: now - 3 * 3600_000, cause: 'box cannot be reached: no route'};

test('a row with no link keeps its word, says how old that is, and is not counted', () => {
	const frame = drawFrame(screenOf(afar({status: 'waiting', outOfTouch})));
	expect(frame).toMatch(/\? box:tax +needs you as of 3h ago, no link/);
	expect(frame).not.toMatch(/ended|1 needs you|attach/);
});

test.each([...'\rfmcxdeprtDLW!*'])('%j on such a row says why it cannot work', key => {
	const {state, intents} = typed(screenOf(afar({outOfTouch})), key);
	expect([intents, state.mode.kind]).toEqual([[], 'browse']);
	expect(state.notice.text).toBe('Not possible now: box cannot be reached: no route');
});

test('each intent on a far row is known to wait for its machine', () => {
	const state = screenOf(afar(), {handoffs: [aHandoff('h', {machine: 'box', createdAt: 0})]});
	for (const keys of ['\r', 'f\r', 'mhi\r', 'xy', 'd', 'e\r', 'D', 'L', '!', 'jo', 'ji', 'jay', 'jO\r'])
		expect(findIntentMachine(typed(state, keys).intents[0], state), keys).toBe('box');
	expect(findIntentMachine(submit(state, 'n'), state)).toBeUndefined();
	expect(submit(state, 'e').name).toBe('tax');
});

test("a fork stays on its source's machine unless the form says otherwise", () => {
	const toMachine = `f${'\t'.repeat(7)} `;
	expect(submit(screenOf(aSession('tax')), 'f').route).toBeUndefined();
	expect(submit(screenOf(aSession('tax')), `${toMachine}\t `)).toMatchObject({
		route: {from: null, to: 'box'},
		fork: {withChanges: true},
	});
	expect(submit(screenOf(afar()), 'f').route).toEqual({from: 'box', to: 'box'});
	expect(submit(screenOf(afar()), toMachine).route).toEqual({from: 'box', to: null});
	for (const key of 'nf')
		expect(drawFrame(typed(screenOf(aSession('tax'), {machines: []}), key).state)).not.toMatch(/Machine|Changes/);
});

test("a new session in another agent gets none of Claude's flags, and the agent is remembered", () => {
	const state = screenOf(aSession('tax'), {}, {starting: {remembered: {choices: {flags: '--model opus'}}}});
	const intent = submit(state, 'n\t\t\t\t \t ');
	expect(intent).toMatchObject({agent: 'codex', machine: 'box', args: []});
	expect(intent.remember).toEqual({newAgent: 'codex'});
	const inCodex = screenOf(aSession('tax'), {}, {starting: {remembered: {choices: intent.remember}}});
	expect(submit(inCodex, 'n\t\tgpt-5.5')).toMatchObject({agent: 'codex', args: ['--model', 'gpt-5.5']});
});

test('a usage limit offers an agent that is installed where the session runs, with no model', () => {
	const failed = {error: 'Usage limit reached', unread: true, outOfQuota: true};
	const choices = {starting: {remembered: {choices: {agent: 'claude', document: 'edit'}}}};
	const state = screenOf(afar(failed), {installedAgents: agents}, choices);
	expect(drawFrame(state)).toMatch(/failed +Usage limit: f forks to gemini[\s\S]*with no model needed/);
	const intent = submit(state, 'f');
	expect(intent.fork).toMatchObject({agent: 'gemini', noModel: true, edit: false});
	expect(intent.remember).toEqual({});
	expect(drawFrame(typed(screenOf(aSession('tax', failed)), 'f').state)).toContain('no other agent was found');
});

test('an idle session that nothing can wake says so', () => {
	const state = screenOf(aSession('tax', {agent: 'gemini', takesMessages: false}));
	expect(typed(state, 'm').state.notice.text).toMatch(/^Forkline cannot wake this idle gemini session/);
});
