// The lines here have the shapes that Gemini 0.72 writes. conversation.agents.js reads those of the real program.
import {createHash} from 'node:crypto';
import {appendFileSync, mkdirSync, statSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import fc from 'fast-check';
import {beforeEach, expect, test, vi} from 'vitest';
import * as transcripts from '../../../source/agents/gemini/transcript/files.js';
import {readCharges, readLastStep} from '../../../source/agents/gemini/transcript/steps.js';
import {scratchFolder} from '../../support/scratch.js';

const id = 'bf32b72f-bf3d-4829-bcec-fadc4638013c';
const header = {sessionId: id, projectHash: 'hash', kind: 'main'};
let home;
let serial = 0;

beforeEach(() => {
	home = scratchFolder();
	vi.stubEnv('GEMINI_CLI_HOME', home);
});

const stamp = () => new Date(1_800_000_000_000 + ++serial).toISOString();
const message = (type, content, more) => ({id: `m-${++serial}`, timestamp: stamp(), type, content, ...more});
const parts = texts => texts.map(text => ({text}));
const user = (...texts) => message('user', parts(texts));
const reply = (text, more) => message('gemini', text, {model: 'gemini-pro', ...more});
const copiedReply = text => message('gemini', parts([text]));
const asLines = lines => lines.map(line => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`).join('');

/** A reply is written three times: alone, with its call, and with the call's result. */
function called(name, args, output, status = 'success') {
	const said = reply('');
	const call = {id: `call-${++serial}`, name, args};
	const result = [
		{functionResponse: {id: call.id, name, response: {[status === 'success' ? 'output' : 'error']: output}}},
	];
	const states = [{status: 'scheduled'}, {status, result, timestamp: stamp()}];
	return [said, ...states.map(state => ({...said, toolCalls: [{...call, ...state}]})), message('user', result)];
}

const wrap = report => `<untrusted_context>\n${report}\nProcess Group PGID: 7\n</untrusted_context>`;
const ran = (command, report) => called('run_shell_command', {command}, wrap(report));

function write(name, text, project = 'shop') {
	const path = join(home, '.gemini/tmp', project, name);
	mkdirSync(dirname(path), {recursive: true});
	writeFileSync(path, text);
	return path;
}

function save(lines, name = 'session-2026-01-01T10-00-bf32b72f.jsonl') {
	write('.project_root', '/work/shop');
	return write(`chats/${name}`, asLines([header, ...lines.flat()]));
}

const read = (path, ...kinds) => [...transcripts.open(path).events()].filter(({kind}) => kinds.includes(kind));
const texts = (path, kind) => read(path, kind).map(({text}) => text);

test("the user's words come from every place, and Gemini's own are left out", () => {
	const hint = 'User steering update:\n<user_input>\nUse cents.\n</user_input>\nInternal instruction: plan again.';
	const path = save([
		{...user('<session_context>\nThis is the Gemini CLI.</session_context>'), id: 'd04923'},
		user('<hook_context>Started.</hook_context>'),
		user('Add refunds.', '<hook_context>The verdict.</hook_context>'),
		user('See @cart.js', '\n--- Content from referenced files ---', '\nContent from @cart.js:\n', 'code'),
		{...user('Review the code with care.'), displayContent: parts(['/review cart'])},
		user('I ran the following shell command:\n```sh\nls\n```'),
		user('- **Workspace Directories:**\n  - /work'),
		user('Please continue.'),
		{...user("A hook's reason to go on."), displayContent: parts(['Add refunds.'])},
		{...user('[Forkline message abcd1234 from session "api"] Ready.'), displayContent: parts(['/review cart'])},
		message('user', [{text: hint}, {functionResponse: {id: 'x', response: {output: 'tool text'}}}]),
		called('ask_user', {questions: [{question: 'Which?'}]}, '{"answers":{"0":"Postgres"}}'),
		called('exit_plan_mode', {}, 'Plan rejected. User feedback: No queue.\n\nThe plan is stored at: /plan.md'),
	]);
	expect(read(path, 'prompt')).toMatchObject([
		{text: 'Add refunds.', where: {cwd: '/work/shop'}},
		{text: 'See @cart.js'},
		{text: '/review cart', form: 'command'},
		{text: 'Use cents.', form: 'mid-turn', withinTurn: true},
		{text: 'Postgres', form: 'answer', about: 'Which?'},
		{text: 'No queue.', form: 'refusal', about: 'a plan'},
	]);
	expect([...transcripts.open(path).findMarks(['The verdict', 'tool text'])]).toEqual([['The verdict', 'arrived']]);
});

test('a command passes only when Gemini saw it end with no exit code', () => {
	const saved = write('tool-outputs/long.txt', wrap('Output: start\nmiddle\nend\nExit Code: 2'));
	const cut = `Output too large. Showing first 5 and last 9 characters. For full output see: ${saved}\n`;
	const path = save([
		ran('passes', 'Output: (empty)'),
		ran('fails', 'Output: 1 failed\nExit Code: 3'),
		ran('quotes', 'Output: Exit Code: 9\nfine'),
		ran('killed', 'Output: half\nSignal: 9'),
		called('run_shell_command', {command: 'long'}, cut + wrap('Output: start\n...\nend\nExit Code: 2')),
		called('run_shell_command', {command: 'refused'}, '[Operation Cancelled] Reason: User denied.', 'cancelled'),
		called('run_shell_command', {command: 'denied'}, 'Tool execution denied by policy.', 'error'),
		called('run_shell_command', {command: 'serves'}, 'Command moved to background (PID: 4). Output hidden.'),
		called('run_shell_command', {command: 'summed up'}, '<untrusted_context>\nAll is well.\n</untrusted_context>'),
	]);
	const runs = read(path, 'command').filter(run => run.readOutput);
	expect(runs.slice(0, 5)).toMatchObject([
		{outcome: 'passed', exitCode: 0, output: ''},
		{outcome: 'failed', exitCode: 3, output: '1 failed'},
		{outcome: 'passed', output: 'Exit Code: 9\nfine'},
		{outcome: 'unfinished', output: 'half'},
		{outcome: 'failed', exitCode: 2},
	]);
	expect(runs[4].readOutput()).toBe('start\nmiddle\nend');
	expect(runs.slice(5).map(({outcome}) => outcome)).toEqual(Array(4).fill('unfinished'));
});

test("edits and to-dos count once they succeed, and so does a subagent's work", () => {
	const path = save([
		called('write_file', {file_path: 'a.js'}, 'Created.'),
		called('replace', {file_path: 'b.js'}, 'No match.', 'error'),
		called('write_todos', {todos: [{description: 'Test', status: 'in_progress'}]}, 'Updated.'),
		called('tracker_create_task', {title: 'Ship'}, 'Created task a1b2c3: Ship'),
		called('tracker_update_task', {id: 'a1b2c3', status: 'closed'}, 'Updated task a1b2c3. Status: closed'),
	]);
	expect(read(path, 'edit', 'todo', 'todo-list')).toMatchObject([
		{path: 'a.js'},
		{todos: [{content: 'Test', status: 'in-progress'}]},
		{id: 'a1b2c3', content: 'Ship'},
		{id: 'a1b2c3', status: 'closed'},
	]);
	save([user('Do a part.'), called('replace', {file_path: 'c.js'}, 'Done.')], `${id}/helper.jsonl`);
	const told = [...transcripts.open(path).subagentEvents()].filter(({kind}) => kind === 'edit' || kind === 'prompt');
	expect(told).toMatchObject([{path: 'c.js', bySubagent: true}]);
});

test('what a compression or a trimming writes again is read once, from any line on', () => {
	const path = save([
		[user('First.'), reply('One.'), user('Again.'), reply('Two.')],
		[{$set: {sessionId: id}}, user('<state_snapshot>So far.</state_snapshot>'), copiedReply('Got it.')],
		[user('Again.'), copiedReply('Two.'), {$patch: {removeIds: []}}],
		[user('Again.'), reply('Three.')],
		[user('<session_context>\n</session_context>'), user('Again.'), copiedReply('Three.'), {$patch: {}}],
	]);
	expect(texts(path, 'prompt')).toEqual(['First.', 'Again.', 'Again.']);
	expect(texts(path, 'reply')).toEqual(['One.', 'Two.', 'Three.']);
	expect(texts(path, 'summary')).toEqual(['<state_snapshot>So far.</state_snapshot>']);
	expect(readLastStep(path)).toMatchObject({kind: 'reply', text: 'Three.', endsTurn: true});

	const said = reply('Running.');
	appendFileSync(path, asLines([said]));
	const {size} = statSync(path);
	appendFileSync(path, asLines([{...said, toolCalls: [{id: 'c', name: 'glob', args: {}, status: 'scheduled'}]}]));
	expect([...transcripts.open(path).events(size)].map(({kind}) => kind)).toEqual(['call']);
});

test('the last step and the fate of a prompt tell an answer from an error, an interruption and a block', () => {
	const failure = message('error', '[API Error: {"error":{"code":400,"message":"Bad \\"thing\\""}}]');
	const blocked = message('warning', 'Agent execution blocked: not now');
	const handedOver = message('warning', 'Agent execution blocked: [Forkline message abcd1234 from x] Go.');
	const cases = [
		[[handedOver, user('[Forkline message abcd1234 from x] Go.')], {kind: 'entered'}, {endsTurn: false}],
		[[user('Go.')], {kind: 'entered'}, {kind: 'prompt', endsTurn: false}],
		[[user('Go.'), ran('ls', 'Output: a')], {kind: 'answered'}, {kind: 'call', text: 'Shell: ls', endsTurn: false}],
		[[user('Go.'), {$rewindTo: 'x'}, failure], {kind: 'refused', isKept: false}, {kind: 'error', text: 'Bad "thing"'}],
		[[user('Go.'), message('info', 'Request cancelled.')], {reason: 'it was interrupted'}, {kind: 'interruption'}],
		[[user('Go.'), failure, user('Go.'), reply('Yes.')], {kind: 'answered'}, {kind: 'reply', endsTurn: true}],
		[[blocked], {kind: 'refused', reason: 'a BeforeAgent hook blocked it: not now'}, {endsTurn: true}],
	];
	const query = {holds: text => text.includes('Go.'), from: 0, since: 0};
	for (const [lines, fate, step] of cases) {
		const path = save(lines);
		expect(transcripts.open(path).findPromptResult(query)).toMatchObject(fate);
		expect(readLastStep(path)).toMatchObject(step);
	}
	expect(transcripts.open(save([user('Other.'), reply('Yes.')])).findPromptResult(query)).toBeUndefined();
});

test('tokens are split as Forkline counts them, and a half-written line is left for later', () => {
	const path = save([reply('One.', {tokens: {input: 100, output: 10, cached: 60, thoughts: 5, tool: 0}})]);
	const {size} = statSync(path);
	appendFileSync(path, JSON.stringify(reply('Two.', {tokens: {input: 1}})));
	const charges = [];
	expect(readCharges(path, 0, charge => charges.push(charge))).toEqual({end: size});
	expect(charges).toMatchObject([{input: 40, output: 15, cacheRead: 60, cacheWrite: 0}]);
	expect(read(path, 'usage')[0]).toMatchObject({tokens: 110, model: 'gemini-pro'});
});

test('past conversations are found in both forms, and the stub that a resume leaves is passed over', () => {
	const path = save([user('Add refunds.')]);
	const stub = save([], 'session-2026-01-02T10-00-bf32b72f.jsonl');
	const messages = [message('user', 'Old work.'), ran('ls', 'Output: a')[2], reply('Old reply.')];
	const hash = createHash('sha256').update('/work/shop').digest('hex');
	const old = write(
		'chats/session-2025-0000aaaa.json',
		JSON.stringify({sessionId: '0000aaaa', messages}, null, 2),
		hash,
	);
	expect(transcripts.find({id, transcript: stub})).toBe(path);
	expect(transcripts.find({id: '0000aaaa'})).toBe(old);
	const list = (folder, known) => transcripts.listPast([folder], new Set(known)).map(({prompt}) => prompt);
	expect(list('/work/shop').sort()).toEqual(['Add refunds.', 'Old work.']);
	expect(list('/work/shop', [id])).toEqual(['Old work.']);
	expect(list('/work/sho')).toEqual([]);
	expect(read(old, 'command')[1].readOutput()).toBe('a');
	expect(texts(old, 'reply')).toEqual(['Old reply.']);
});

test('damage to one line costs no other, whatever the words are', () => {
	const words = fc.array(fc.string({unit: 'grapheme'}), {minLength: 1, maxLength: 5});
	const rubbish = fc.oneof(
		fc.json(),
		fc.string(),
		fc.nat(60).map(end => JSON.stringify(user('Cut.')).slice(0, end)),
	);
	fc.assert(
		fc.property(words, rubbish, fc.nat(), (said, damage, place) => {
			const prompts = said.map(text => `Say ${text}`);
			const lines = prompts.flatMap(text => [user(text), reply(text)]);
			const path = save(lines.toSpliced(place % lines.length, 0, damage));
			expect(texts(path, 'prompt')).toEqual(prompts);
			expect(readLastStep(path).text).toBe(prompts.at(-1).trim());
		}),
	);
	expect(read(save(['{"id":"cut', {$later: 1}, '']), 'damage')).toHaveLength(1);
});

const stamped = () => ({$set: {lastUpdated: stamp()}});
const cancelled = () => message('info', 'Request cancelled.');
const removal = ({id}) => ({$patch: {removeIds: [id]}});

function listStanding(...lines) {
	const prompts = [...transcripts.open(save([user('a'), reply('Yes.'), ...lines])).events()];
	return prompts
		.flatMap(({kind, text, takenBack}) => (kind === 'prompt' ? (takenBack ? `(${text})` : text) : []))
		.join(' ');
}

test("the user's rewinds and withdrawals are marked, and what Gemini drops by itself stands", () => {
	const b = user('b');
	const rewind = {$rewindTo: b.id};
	const failure = message('error', '[API Error: Bad]');
	expect(listStanding(b, reply('Yes.'), rewind)).toBe('a (b)');
	expect(listStanding(b, reply('Yes.'), user('c'), reply('Yes.'), rewind, user('d'))).toBe('a (b) (c) d');
	expect(listStanding(b, cancelled(), stamped(), removal(b), stamped(), user('c'))).toBe('a (b) c');
	expect(listStanding(b, rewind, stamped(), cancelled())).toBe('a (b)');
	for (const change of [rewind, removal(b)]) {
		expect(listStanding(b, change, stamped(), failure, user('c'))).toBe('a b c');
		expect(listStanding(b, ...ran('ls', 'Output: x'), cancelled(), stamped(), change, stamped())).toBe('a b');
	}
	expect(listStanding(b, reply('Well'), cancelled(), stamped(), rewind, {$patch: {}}, stamped())).toBe('a (b)');
});

test('a rewind to a turn that a compression kept, or a return to a checkpoint, is marked', () => {
	const b = user('b');
	const copy = user('b');
	const summary = [{$set: {sessionId: id}}, user('<state_snapshot>Fruit.</state_snapshot>'), copiedReply('Got it.')];
	const compressed = [b, reply('Yes.'), ...summary, copy, copiedReply('Yes.'), removal(b), user('c'), reply('Yes.')];
	expect(listStanding(...compressed)).toBe('a b c');
	expect(listStanding(...compressed, {$rewindTo: copy.id}, user('d'))).toBe('a (b) (c) d');
	const checkpoint = [user('<session_context>\nHere.\n</session_context>', 'a'), copiedReply('Yes.')];
	expect(listStanding(b, reply('Yes.'), ...checkpoint, removal(b), user('c'))).toBe('a (b) c');
});

test("the user's own command has its outcome, an image is counted, and a copy names its source", () => {
	const fence = '```';
	const shell = `I ran the following shell command:\n${fence}sh\nsh m.sh\n${fence}\n\nThis produced the following result:\n${fence}\nCommand exited with code 3.\nno \\\`plum\\\`\n${fence}`;
	const pictured = message('user', [{text: 'Like this.'}, {inlineData: {mimeType: 'image/png', data: 'AAAA'}}]);
	const source = save([user(shell), pictured]);
	expect([...transcripts.open(source).events()].filter(({kind}) => kind !== 'notice')).toMatchObject([
		{kind: 'command', command: 'sh m.sh', byUser: true, outcome: 'failed', exitCode: 3, output: 'no `plum`'},
		{kind: 'prompt', text: 'Like this.', images: 1},
	]);
	const imported = message('info', `Imported session from ${source}`);
	const copy = save([imported, pictured], 'session-1-copy.jsonl');
	expect(transcripts.findOriginal(copy)).toEqual({id, at: Date.parse(imported.timestamp)});
});
