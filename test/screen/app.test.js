import chalk from 'chalk';
import fc from 'fast-check';
import stringWidth from 'string-width';
import {expect, test, vi} from 'vitest';
import {applyTheme} from '../../source/screen/components/theme.js';
import {buildKeymap} from '../../source/screen/keys/keymap.js';
import {applyPatch} from '../../source/screen/reduce.js';
import {drawFrame, drawStyledFrame, stateWith, typed} from '../support/reducer.jsx';
import {aFork, aHandoff, aSession} from '../support/views.js';

const family = {
	sessions: [
		aSession('checkout'),
		aFork('api', 'checkout', {status: 'working'}),
		aFork('ui', 'api', {status: 'waiting', waitingFor: 'permission: Bash'}),
	],
	handoffs: [aHandoff('tax', {source: 'checkout'})],
};

test('the tree shows each state as a glyph and a word', () => {
	const frame = drawFrame(typed(stateWith(family), 'jj').state);
	expect(frame).toMatch(
		/ {2}○ checkout +idle.*\n.* {2}├─● api +working.*\n.*❯ │ └─◆ ui +needs you.*\n.* {2}└─◇ tax +handoff ready/,
	);
	expect(frame).toContain('1 needs you · 1 working');
	expect(frame).toContain('Waiting    permission: Bash');
});

test('the preview runs under both panes while the tree is short, and beside a long one', () => {
	const previewEdge = (count, columns) => {
		const sessions = Array.from({length: count}, (_, index) => aSession(`s${index}`));
		const {state} = applyPatch(stateWith({sessions}), {size: {columns, rows: 24}});
		return drawFrame(state)
			.split('\n')
			.find(line => line.includes('Preview'))
			.indexOf('┌ Preview');
	};
	const edges = [previewEdge(2, 80), previewEdge(10, 110), previewEdge(11, 110)];
	expect(edges).toEqual([0, 0, 66]);
});

test('folding hides forks and counts them', () => {
	const {state} = typed(stateWith(family), 'h');
	expect(drawFrame(state)).toContain('checkout +3');
	expect(drawFrame(state)).not.toContain('api');
	expect(typed(state, 'l').state.rows).toHaveLength(4);
});

test('a view that was never opened starts at its first row', () => {
	expect(drawFrame(typed(stateWith(family), 'G2').state)).toContain('❯ ◇ tax');
});

test('find is loose, covers goals and branches, keeps sources, and selects the best fit', () => {
	const overview = {
		sessions: [
			aSession('checkout'),
			aFork('api', 'checkout', {handoff: 'h'}),
			aSession('docs', {cwd: '/side', status: 'ended'}),
		],
		handoffs: [aHandoff('h', {receivers: ['api'], goal: 'add partial refunds'})],
		folders: {'/side': {branch: 'feature/glossary'}},
	};
	const shown = keys => typed(stateWith(overview), keys).state;
	expect([shown('h/refnds').rows.map(({id}) => id), shown('/refnds\r').selected.sessions]).toEqual([
		['checkout', 'api'],
		'api',
	]);
	expect(shown('/gloss').rows.map(({id}) => id)).toEqual(['docs']);
	expect(drawFrame(shown('/zzz\r'))).toContain('Nothing fits');
	expect([shown('/zzz\r\u001b').rows.length, shown('E').rows.length, shown('sk\r').rows.length]).toEqual([3, 2, 1]);
});

test('a rebound key is taken from its old action, and a bad one is refused', () => {
	const state = stateWith(family, {keymap: buildKeymap({fork: ['j', 'Ctrl+F']})});
	expect(['j', '\u0006', 'f'].map(key => typed(state, key).state.mode.kind)).toEqual(['form', 'form', 'browse']);
	expect(drawFrame(state)).toContain('j fork');
	for (const keys of [{nosuch: 'x'}, {fork: 'hyper+x'}, {fork: 'x', new: 'x'}])
		expect(() => buildKeymap(keys)).toThrow('the keys setting');
});

test('a light terminal gets no yellow or cyan', () => {
	chalk.level = 1;
	vi.stubEnv('NO_COLOR', '');
	expect(drawStyledFrame(stateWith(family))).toMatch(/\[3[36]m/);
	applyTheme('light');
	expect(drawStyledFrame(stateWith(family))).not.toMatch(/\[3[36]m/);
});

test('a long list scrolls with the selection', () => {
	const many = stateWith({sessions: Array.from({length: 200}, (_, index) => aSession(`s${index}`))});
	expect(drawFrame(typed(many, 'G').state)).toMatch(/200\/200[\s\S]*❯ ○ s0 /);
	expect(drawFrame(typed(many, 'Gg').state)).toContain('❯ ○ s199 ');
});

test('every line fits and every frame edge lines up, at any size and in any mode', () => {
	const names = ['🧑‍💻 修复 café', 'é'.normalize('NFD').repeat(90), '漢'.repeat(70)];
	const overview = {
		sessions: names.map((name, index) => aFork(`s${index}`, `s${index - 1}`, {name, cwd: name})),
		handoffs: [aHandoff('h', {task: names[2]})],
	};
	const size = fc.record({columns: fc.integer({min: 30, max: 100}), rows: fc.integer({min: 7, max: 30})});
	fc.assert(
		fc.property(
			size,
			fc.constantFrom('', 'j', 'G', '2', '3', '?', ' ', 'je', 'jx', `jf${names.join('')}`, 'jm\r'),
			(size, keys) => {
				const lines = drawFrame(typed(stateWith(overview, {size}), keys).state).split('\n');
				expect(lines).toHaveLength(size.rows);
				for (const line of lines) {
					if (/^[┌│└]/.test(line)) expect([stringWidth(line), /[┐│┘]$/.test(line)], line).toEqual([size.columns, true]);
					else expect(stringWidth(line)).toBeLessThanOrEqual(size.columns);
				}
			},
		),
		{numRuns: 80},
	);
});

test('control sequences in any text are shown, not obeyed', () => {
	const evil = 'a\u001b]52;c;x\u0007\u009b2J\u001b[2J\u202e';
	const overview = {
		sessions: [aSession('s', {name: evil, cwd: evil, failure: evil, waitingFor: evil})],
		handoffs: [aHandoff('h', {task: evil, goal: evil, failure: evil})],
		messages: [{id: 'm', to: 's', text: evil, from: evil, state: 'failed', reason: evil, queuedAt: 0}],
	};
	for (const keys of ['', 'j', '2', '2\r', '3', 'je', 'jx']) {
		const frame = drawStyledFrame(
			typed(stateWith(overview, {title: evil, notice: {text: evil, hint: evil, failed: true}}), keys).state,
		);
		expect(frame.replace(/\u001b\[[\d;]*m/g, '')).not.toMatch(/[\u001b\u0007\u009b\u202e]/);
	}
});

test('keys that arrive at once pass through a form and a menu', () => {
	expect(typed(stateWith(family), 'jfadd refunds\tpay\r').intents).toMatchObject([
		{type: 'fork', fork: {source: 'api', goal: 'add refunds', task: 'pay', open: true}},
	]);
	expect(typed(stateWith(family), 'Gak\r').intents).toEqual([{type: 'archive', handoffs: ['tax'], archived: true}]);
	expect(typed(stateWith(family), 'Ga\r').intents).toEqual([]);
	expect(drawFrame(typed(stateWith(family), ' j').state)).toContain('❯ n  Start a session');
});

test('a paste is text: it neither submits a form nor runs as keys', () => {
	const paste = '\u001b[200~one\rqx\u001b[201~';
	expect(typed(stateWith(family), paste).intents).toEqual([]);
	const {state, intents} = typed(stateWith(family), `m${paste}\r`);
	expect(intents).toEqual([]);
	expect(drawFrame(state)).toMatch(/one↵qx[\s\S]*more than one line[\s\S]*press esc, then f/);
});

test('a field is edited by grapheme and by word', () => {
	expect(typed(stateWith(family), 'mab 🧑‍💻c\u001b[D\u007fX\u0005 gone\u0017\u0001>\r').intents[0].text).toBe(
		'>ab Xc ',
	);
});

test("the selection moves from a handoff to its receiver's row", () => {
	const {state} = typed(stateWith(family), 'G');
	const overview = {
		messages: [],
		folders: {},
		sessions: [...family.sessions, aFork('taker', 'checkout', {handoff: 'tax'}), aSession('newer')],
		handoffs: [aHandoff('tax', {receivers: ['taker']})],
	};
	expect(applyPatch(state, {overview}).state.selected.sessions).toBe('taker');
});
