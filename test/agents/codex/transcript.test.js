import {mkdirSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import * as transcripts from '../../../source/agents/codex/transcript/files.js';
import {scratchFolder} from '../../support/scratch.js';

const thread = '01a2b127-2b50-7462-80eb-9c85f5969c4e';
const startedAt = Date.parse('2026-01-01T00:00:00Z');

const line = (type, payload) => JSON.stringify({timestamp: new Date(startedAt).toISOString(), type, payload});
const header = more => line('session_meta', {id: thread, cwd: '/shop', source: 'cli', ...more});
const event = (type, more) => line('event_msg', {type, ...more});
const item = (type, more) => event('item_completed', {item: {type, ...more}});
const prompt = text => item('UserMessage', {content: [{type: 'text', text}]});
const turn = (...lines) => [event('task_started'), ...lines, event('task_complete')];
const exchange = (call, output) => [
	line('response_item', {call_id: 'call', ...call}),
	line('response_item', {type: 'function_call_output', call_id: 'call', output}),
];

function write(lines, id = thread, home = scratchFolder()) {
	const folder = join(home, 'sessions/2026/01/01');
	mkdirSync(folder, {recursive: true});
	const path = join(folder, `rollout-2026-01-01T00-00-00-${id}.jsonl`);
	writeFileSync(path, `${lines.join('\n')}\n`);
	return path;
}

const read = (lines, kind) =>
	[...transcripts.open(write([header(), ...lines])).events()].filter(each => each.kind === kind);

test("the user's words are found in late answers, goals, approved plans and an editor's prompt", () => {
	const late = '[{"answer":"Postgres","question":"Which database?"}]';
	const goal =
		'<codex_internal_context source="user_goal">\nUser set the goal: "Ship \\"it\\""\n</codex_internal_context>';
	const lines = [
		...turn(
			prompt('# Context from my IDE setup:\n\n## Open tabs:\n- a.js\n\n## My request for Codex:\nAdd tax.'),
			prompt(`<send_user_message_question_reply>\n${late}\n</send_user_message_question_reply>`),
			item('Plan', {text: '1. Round.'}),
		),
		...turn(prompt('Implement the plan.')),
		line('response_item', {type: 'message', role: 'user', content: [{text: goal}]}),
	];
	expect(read(lines, 'prompt')).toMatchObject([
		{text: 'Add tax.'},
		{text: 'Postgres', form: 'answer', about: 'Which database?', withinTurn: true},
		{text: 'Implement the plan.'},
		{text: '1. Round.', form: 'plan', withinTurn: true},
		{text: '/goal Ship "it"', form: 'command'},
	]);
});

test('the shell tools of older releases are read, and a command that was stopped is not called failed', () => {
	const shell = (name, command) => ({type: 'function_call', name, arguments: JSON.stringify({command})});
	const cases = [
		[shell('shell', ['bash', '-lc', 'make']), '{"output":"no","metadata":{"exit_code":2}}', 'make', 'failed'],
		[shell('shell_command', 'make'), 'Exit code: 0\nWall time: 1 seconds\nOutput:\nok', 'make', 'passed'],
		[shell('shell_command', 'make'), 'Exit code: 124\nOutput:\ncommand timed out after 9 ms', 'make', 'unfinished'],
		[shell('shell_command', 'make'), 'rejected by user\nExit code: 0\n', 'make', 'unfinished'],
		[
			{type: 'local_shell_call', action: {command: ['ls', 'a b']}},
			'Exit code: 130\nOutput:\n',
			"ls 'a b'",
			'unfinished',
		],
	];
	for (const [call, output, command, outcome] of cases)
		expect(read(exchange(call, output), 'command').at(-1)).toMatchObject({command, outcome});
});

test("what a script prints is never taken for its command's outcome, and its plan gives to-dos", () => {
	const input = `await tools.exec_command({cmd: "npm test"}); await tools.update_plan({plan: [{step: 'Tax', status: "completed"}]})`;
	const lines = exchange({type: 'custom_tool_call', name: 'exec', input}, 'Script completed\nExit code: 0\nOutput:\n');
	expect(read(lines, 'command')).toMatchObject([{command: 'npm test', outcome: 'unfinished'}]);
	expect(read(lines, 'todo-list')).toMatchObject([{todos: [{content: 'Tax', status: 'closed'}]}]);
});

test('a turn with nothing in it, after a hook saw the prompt, is a block', () => {
	const transcript = transcripts.open(write([header(), ...turn()]));
	const query = {holds: () => true, from: 0};
	expect(transcript.findPromptResult({...query, since: startedAt})).toMatchObject({kind: 'refused', isKept: false});
	expect(transcript.findPromptResult({...query, since: startedAt + 1})).toBeUndefined();
	expect(transcript.findPromptResult(query)).toBeUndefined();
});

test("a subagent's own work counts, and its copy of its parent's does not", () => {
	const home = scratchFolder();
	const path = write([header()], thread, home);
	const run = (ordinal, id) =>
		JSON.stringify({...JSON.parse(item('CommandExecution', {id, command: [id], exit_code: 0})), ordinal});
	const id = thread.replace('01a2', '01a3');
	const own = {id, session_id: thread, source: {subagent: 'review'}, subagent_history_start_ordinal: 2};
	const child = write([header(own), run(1, 'copied'), run(2, 'own')], id, home);
	expect([...transcripts.open(path).subagentEvents()]).toMatchObject([{command: 'own', bySubagent: true}]);
	expect(transcripts.readOpening(child)).toBeUndefined();
});

test('a fork whose source is gone, or is itself, says that a part is damaged', () => {
	for (const base of ['gone', thread]) {
		const path = write([header({history_base: {thread_id: base, end_byte_offset: 900}}), prompt('Go on.')]);
		expect([...transcripts.open(path).events()]).toMatchObject([{kind: 'damage'}, {text: 'Go on.'}]);
	}
});

test('a huge prompt keeps its two ends, and a line past all bounds costs only itself', () => {
	const lines = [prompt(`start ${'word '.repeat(500_000)}end`), prompt('x'.repeat(25 * 1024 * 1024)), prompt('Last.')];
	const [huge, damage, last] = transcripts.open(write([header(), ...lines])).events();
	expect(huge.text).toMatch(/^start .*Forkline left out.* end$/s);
	expect([damage.kind, last.text]).toEqual(['damage', 'Last.']);
});

test('no damage to a line throws, or loses the words on another', async () => {
	const steps = await transcripts.steps();
	const home = scratchFolder();
	const samples = [header(), prompt('Hurt.'), ...exchange({type: 'function_call', name: 'shell', arguments: '{}'}, '')];
	const cut = fc.tuple(fc.constantFrom(...samples), fc.nat(120)).map(([sample, end]) => sample.slice(0, end));
	const types = ['user_message', 'token_count', 'task_complete', 'item_completed', 'patch_apply_end'];
	const odd = fc.tuple(fc.constantFrom(...types), fc.jsonValue()).map(([type, value]) => {
		return event(type, {message: value, info: value, error: value, item: value, changes: value});
	});
	fc.assert(
		fc.property(fc.array(fc.oneof(cut, odd, fc.json(), fc.string())), damaged => {
			const path = write([...damaged, prompt('Whole.'), ...damaged], thread, home);
			expect([...transcripts.open(path).events()].filter(({text}) => text === 'Whole.')).toHaveLength(1);
			expect(transcripts.open(path).findPromptResult({holds: text => text === 'Whole.', from: 0})).toBeDefined();
			expect(steps.readLastStep(path)).toBeDefined();
		}),
	);
});

const listStanding = path =>
	[...transcripts.open(path).events()]
		.flatMap(({kind, text, takenBack}) => (kind === 'prompt' ? (takenBack ? `(${text})` : text) : []))
		.join(' ');

const counted = (total, last) =>
	event('token_count', {
		info: {total_token_usage: {total_tokens: total}, last_token_usage: {input_tokens: last, total_tokens: last}},
	});

const goesOnFrom = (id, lines) => ({history_base: {thread_id: id, end_byte_offset: `${lines.join('\n')}\n`.length}});

test('a rewind is marked, past an earlier one too, and in the form of older releases', () => {
	const home = scratchFolder();
	const [second, third] = ['8', '9'].map(digit => thread.replace('b127', `b12${digit}`));
	const kept = [header(), ...turn(prompt('a'), counted(100, 100))];
	const keptAtFirst = [...kept, ...turn(prompt('b'))];
	write([...keptAtFirst, ...turn(prompt('c'), counted(900, 800))], thread, home);
	const once = write([header(goesOnFrom(thread, keptAtFirst)), ...turn(prompt('d'))], `${thread}_${second}`, home);
	const twice = write([header(goesOnFrom(thread, kept))], `${thread}_${third}`, home);
	expect(listStanding(once)).toBe('a b (c) d');
	expect(listStanding(twice)).toBe('a (b) (c) (d)');
	expect(transcripts.open(twice).lastEvent(({kind}) => kind === 'usage').tokens).toBe(100);

	const say = message => turn(event('user_message', {message}));
	const back = turns => event('thread_rolled_back', {num_turns: turns});
	const older = [header(), ...say('a'), ...say('b'), ...say('c'), back(1), ...say('d'), back(2), ...say('e')];
	expect(listStanding(write(older))).toBe('a (b) (c) (d) e');
});

test("a fork does not pay for its source's last reply, which Codex may repeat", async () => {
	const home = scratchFolder();
	const source = [header(), ...turn(prompt('a'), counted(5000, 5000))];
	write(source, thread, home);
	const id = thread.replace('b127', 'b128');
	const start = header({id, forked_from_id: thread, ...goesOnFrom(thread, source)});
	const fork = write([start, ...turn(counted(5000, 5000), counted(5100, 100))], id, home);
	const charges = [];
	(await transcripts.steps()).readCharges(fork, 0, charge => charges.push(charge));
	expect(charges).toMatchObject([{input: 100}]);
});

test("the user's own command is read once, with its item or without, and an image is counted", () => {
	const text =
		'<user_shell_command>\n<command>\nsh m.sh\n</command>\n<result>\nExit code: 3\nDuration: 0.04 seconds\nOutput:\nbroken\n\n</result>\n</user_shell_command>';
	const told = line('response_item', {type: 'message', role: 'user', content: [{text}]});
	const command = ['/bin/bash', '-lc', 'sh m.sh'];
	const ran = item('CommandExecution', {
		id: 'run',
		command,
		source: 'user_shell',
		exit_code: 3,
		aggregated_output: 'broken\n',
	});
	for (const lines of [[ran, told], [told]]) {
		expect(read(lines, 'command')).toMatchObject([{command: 'sh m.sh', byUser: true, exitCode: 3, output: 'broken\n'}]);
	}
	const pictured = item('UserMessage', {content: [{type: 'local_image', path: '/a.png'}]});
	expect(read([pictured], 'prompt')).toMatchObject([{text: '', images: 1}]);
});
