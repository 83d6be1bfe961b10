import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {openTranscript} from '../../../source/agents/registry.js';
import {hosts, startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {filesUnder} from '../../support/files.js';
import {allowParallelCalls} from './parallel-calls.js';
import {allWithdrawn, bash, manual, question, requestOf, storeOf, toldOf} from './story.js';

const answer = (request, ...flags) => ['answer', 'tax', '--request', request.id, ...flags];
/** By default, an answer that the conversation has not shown within 5 s is only `sent`. */
const confirm = async (app, ...args) => (await app.json(...answer(...args), '--timeout=40')).answer.state;
const start = (app, flags = manual, options = {}) => app.json('new', '--name=tax', ...flags, '--', 'Begin.', options);
const delegate = job => ({tool: 'Agent', input: {description: 'Help', prompt: job, subagent_type: 'general-purpose'}});

test.each(hosts)('a slow command is sent, then answered, and a stop leaves no request, on the %s host', async host => {
	const app = await startApp({host});
	app.model.on('Begin.', bash('touch began; until [ -e go ]; do sleep 0.1; done'), bash('touch never'));
	await start(app);
	const screen = await app.screen();
	await screen.sees('c answer');
	await screen.press('c');
	await screen.sees('1-9 pick');
	await screen.press('1');
	await screen.sees('enter allow');
	await screen.press('Enter');
	await screen.sees('Sent to tax');
	await eventually(() => existsSync(join(app.project, 'began')));
	expect(await app.session('tax')).toMatchObject({status: 'working', request: null});
	app.write('go', '');
	await screen.sees('Answered tax');

	await requestOf(app, 'tax');
	await app.json('stop', 'tax');
	await allWithdrawn(app);
	expect(existsSync(join(app.project, 'never'))).toBe(false);
});

test("a plan goes on in manual mode, and reasons and choices are kept as the user's words", async () => {
	const app = await startApp();
	const plan = `# Plan\n${'A step of the plan.\n'.repeat(20_000)}`;
	const writePlan = ({all}) => ({
		tool: 'Write',
		input: {file_path: /\/\S+\/plans\/\S+\.md/.exec(all)[0], content: plan},
	});
	const ask = {tool: 'AskUserQuestion', input: {questions: [question('How to round?', ['Up', 'Down'])]}};
	const propose = {tool: 'ExitPlanMode'};
	const write = {tool: 'Write', input: {file_path: join(app.project, 'tax.js'), content: 'rate'}};
	app.model.on('Begin.', {tool: 'EnterPlanMode'}, ask, ask, writePlan, propose, propose, write);
	await start(app, ['--permission-mode', 'acceptEdits']);

	let request;
	async function answerNext(tool, ...flags) {
		request = await requestOf(app, 'tax', request);
		expect(request.tool).toBe(tool);
		await app.json('answer', 'tax');
		expect(await confirm(app, request, ...flags)).toBe('answered');
	}
	await answerNext('AskUserQuestion', '--deny', '--reason', 'Ask again.');
	await answerNext('AskUserQuestion', '--other', 'To even');
	await answerNext('ExitPlanMode', '--deny', '--reason', 'Add tests.');
	await answerNext('ExitPlanMode', '--allow');
	await answerNext('Write', '--deny');

	await toldOf(app, 'Ask the user how to proceed');
	const path = filesUnder(join(app.env.HOME, '.claude/projects')).find(name => name.endsWith('.jsonl'));
	const prompts = [...(await openTranscript(path)).events()].filter(({kind}) => kind === 'prompt');
	expect(prompts.slice(1).map(({form, text}) => [form, text.slice(0, 10)])).toEqual([
		['refusal', 'Ask again.'],
		['answer', 'To even'],
		['refusal', 'Add tests.'],
		['plan', '# Plan\nA s'],
	]);
});

test('a request outlasts a draft and a prompt that is queued behind it', async () => {
	const app = await startApp();
	const release = app.model.hold('Begin.');
	await start(app);
	const terminal = await app.attach('tax');
	await terminal.type('And then the docs.');
	await terminal.sees('And then the docs.');
	release(bash('touch allowed'));
	const request = await requestOf(app, 'tax');
	const {changedAt} = await app.session('tax', 'waiting');
	await terminal.press('Enter');
	await eventually(async () => (await app.session('tax', 'waiting')).changedAt > changedAt);
	expect(await confirm(app, request, '--allow')).toBe('answered');
});

test('a session that moves to the background leaves no request behind', async () => {
	const app = await startApp();
	const release = app.model.hold('Begin.');
	await start(app);
	const terminal = await app.attach('tax');
	await terminal.type('/bg');
	await terminal.sees('/bg');
	release(bash('touch never'));
	const request = await requestOf(app, 'tax');
	const {pid} = await app.session('tax');
	await terminal.press('Enter');
	// Between the two processes it has none.
	await eventually(async () => ((await app.session('tax')).pid ?? pid) !== pid, terminal.text);
	await eventually(() => !filesUnder(storeOf(app)).some(path => path.includes(request.id)));
	expect((await app.refusal(...answer(request, '--allow'))).code).toBe('request-gone');
	expect(existsSync(join(app.project, 'never'))).toBe(false);
});

test("a pane that the user adds beside a session may answer, and other agents' commands may not", async () => {
	const app = await startApp();
	app.model.on('Begin.', bash('touch allowed'));
	await start(app);
	const allow = answer(await requestOf(app, 'tax'), '--allow');
	for (const name of ['CODEX_THREAD_ID', 'GEMINI_CLI', 'FORKLINE_RUN', 'FORKLINE_RECEIVER'])
		expect((await app.refusal(...allow, {env: {[name]: '1'}})).code).toBe('inside-session');
	const socket = (await app.run('find', [app.env.TMUX_TMPDIR, '-type', 's', '-path', '*/tmux-*'])).stdout;
	await app.tmux('-S', socket, 'split-window', '-c', app.project, process.execPath, app.cli, ...allow);
	await eventually(() => existsSync(join(app.project, 'allowed')));
});

test('parallel requests are settled one by one, from either side', async () => {
	const app = await startApp();
	const files = ['one', 'two', 'three'].map(name => app.write(join(app.root, 'outside', name), `text of ${name}`));
	await allowParallelCalls(app);
	app.model.on('Begin.', {tool: 'Read', input: {each: files.map(path => ({file_path: path}))}});
	await start(app);
	const openRequests = amount =>
		eventually(async () => {
			const {requests} = await app.json('answer', 'tax');
			return requests.length === amount && requests;
		});
	const about = (requests, name) => requests.find(({summary}) => summary.endsWith(name));

	const all = await openRequests(3);
	const {session} = await app.json(...answer(about(all, 'two'), '--deny', '--reason', 'Not that one.'));
	expect(session.status).toBe('waiting');
	const terminal = await app.attach('tax', 'Do you want to proceed?');
	await terminal.press('1');
	const [last] = await openRequests(1);
	await app.json(...answer(last, '--allow'));
	const {result} = await toldOf(app, 'Not that one.');
	expect(result.match(/text of \w+/g).sort()).toEqual(['text of one', 'text of three']);
	await allWithdrawn(app);
});

test("a foreground subagent's request is answered from Forkline", async () => {
	const app = await startApp();
	app.write(join(app.env.HOME, '.claude/settings.json'), '{"env": {"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1"}}');
	app.model.rule(({last, result}) => !result && last.includes('A small job.') && bash('touch helped'));
	app.model.rule(({last, result}) => !result && last.includes('Begin.') && delegate('A small job.'));
	await start(app);
	const request = await requestOf(app, 'tax');
	await app.attach('tax', 'Do you want to proceed?');
	expect((await app.forkline(['answer', 'tax'])).stdout).toContain('A subagent asks: general-purpose');
	expect(await confirm(app, request, '--allow')).toBe('answered');
	expect(app.read('helped')).toBe('');
});

test("no hook holds back a background subagent's dialog, or waits where there is none", async () => {
	const app = await startApp();
	app.model.on('A small job.', bash('touch helped'));
	app.model.rule(({last, result}) => !result && last.includes('Begin.') && delegate('A small job.'));
	await start(app);
	await app.attach('tax', 'Do you want to proceed?');
	await allWithdrawn(app);
	await app.session('tax', 'waiting');
	expect(await app.refusal('answer', 'tax')).toMatchObject({
		code: 'no-request',
		hint: expect.stringContaining('forkline attach tax'),
	});

	app.model.on('Unasked.', bash('touch unasked'), {text: 'It was refused.'});
	await app.start('quiet', 'Unasked.', '--permission-mode', 'dontAsk');
	const plugin = join(app.state, 'runtime/current/plugin');
	const {stdout} = await app.run('claude', ['-p', '--plugin-dir', plugin, ...manual, '--', 'Unasked.']);
	expect(stdout).toBe('It was refused.');
	await allWithdrawn(app);
});

test("a session cannot answer another's request, and a killed session leaves none", async () => {
	const app = await startApp();
	app.model.on('Begin.', bash('touch never'));
	await start(app);
	const request = await requestOf(app, 'tax');
	const bare = `env -i HOME="$HOME" PATH="$PATH" forkline ${answer(request, '--allow').join(' ')}`;
	app.model.on('Approve it.', bash(bare));
	await app.json('new', '--name=other', ...manual, '--', 'Approve it.');
	const asked = await requestOf(app, 'other');
	await app.json('answer', 'other', '--request', asked.id, '--allow');
	await toldOf(app, '"other" started it');

	const {pid, request: still} = await app.session('tax');
	expect(still.id).toBe(request.id);
	process.kill(pid, 'SIGKILL');
	await allWithdrawn(app);
	expect(await app.session('tax', 'ended')).toMatchObject({request: null});
});
